import { formatDuration } from '../../base/format.ts';
import type { Question } from '../../memory/state.ts';
import { questionTitle } from '../../policy/options.ts';
import { holds } from '../../policy/questions.ts';
import type { State } from '../state.ts';
import { type Line, linesOf } from '../text/lines.ts';
import { inline } from '../text/markdown.ts';
import { joined, type Text } from '../text/style.ts';

/** Those that hold the work come before the offers. */
export const questionsOf = ({ status }: State): Question[] =>
  status.questions.toSorted((a, b) => Number(holds(b)) - Number(holds(a)));

export const headingOf = (state: State, question: Question): Text =>
  joined(
    [holds(question) ? 'Needs you' : 'Optional', question.step, questionTitle(question, state.files.config)],
    ' · ',
  );

export const questionLines = ({ text }: Question): Line[] => linesOf(text).map(inline);

/** What happens if the Human does nothing. */
export function waitOf({ now, engine, files }: State, { id }: Question): string | undefined {
  const question = files.state.questions.find((each) => each.id === id);
  if (!question) return 'settled meanwhile';
  if (!holds(question)) return 'the work goes on';
  if (!question.outage) return undefined;
  if (engine !== 'up' || files.state.paused) return 'tried again on resuming';
  const left = question.outage.retryAt - now;
  return left > 0 ? `next try in ${formatDuration(left)}` : 'trying again now';
}
