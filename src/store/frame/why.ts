import { fit, type Line, partsOf, wrap } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { accent, bad, dim, type Text, warn } from '../../base/styled/style.ts';
import { jobOf } from '../../policy/files.ts';
import { NO_CARDS } from '../../policy/status.ts';
import type { Size } from '../panes/pane.ts';
import { shownRun } from '../parts/loop.ts';
import { MARK } from '../parts/marks.ts';
import { liveRuns } from '../parts/runs.ts';
import { selectedStep } from '../parts/selection.ts';
import type { State } from '../state.ts';
import { viewOf } from '../views/registry.ts';

const MOST_FEEDBACK_ROWS = 4;

/** Why Main does what it does; or, for a while, what the last key had to say. Its height stays, so that panes do. */
export function whyRows(state: State): Text[] {
  const { size, feedback, dialog } = state;
  if (dialog) return [];
  const width = size.width - 2;
  const least = leastRows(size);
  const line = feedback ? feedbackLine(state, feedback) : { lead: dim('Why: '), body: inKeys(state, reasonOf(state)) };
  const rows = wrap(line, width);
  const count = feedback ? Math.max(least, Math.min(rows.length, MOST_FEEDBACK_ROWS)) : least;
  return Array.from({ length: count }, (_, index) => {
    const { lead, body } = partsOf(rows[index]);
    const more = index === count - 1 && rows.length > count && [' ', partsOf(rows[count]).body];
    return [' ', fit({ lead, body: [body, more] }, width)];
  });
}

/** A narrow screen needs a second row more than a wide one, and so gives it up later. */
function leastRows({ width, height }: Size): number {
  const canSpare = height >= (width < 110 ? 20 : 36);
  return canSpare && width < 160 ? 2 : 1;
}

/** With several at work, it is about the selected step. */
function reasonOf(state: State): string {
  const { status, files } = state;
  if (status.reason === NO_CARDS) return 'There are no cards yet, so nothing runs.';
  const [count, step] = [liveRuns(state).length, selectedStep(state)?.id];
  if (status.state !== 'running' || files.state.paused || count < 2 || !step) return status.reason;
  const run = jobOf(files.state, step)?.runs.find(({ id }) => id === shownRun(state)?.id);
  return run?.reason ?? `${count} workers are running, and Tab goes through them.`;
}

function feedbackLine(state: State, { kind, text }: NonNullable<State['feedback']>): Line {
  if (kind === 'busy') return { lead: accent('… '), body: dim(text) };
  if (kind === 'failed') return { lead: [MARK.failed, ' '], body: bad(inKeys(state, text)) };
  return kind === 'done' ? { lead: [MARK.passed, ' '], body: inKeys(state, text) } : { lead: warn('› '), body: text };
}

/** What the CLI says to type is a key here, unless letters type. */
function inKeys(state: State, text: string): Text {
  const keyed = text.replaceAll('`pitwall run`', '`s`').replaceAll('`pitwall pause --now`', '`P`');
  return inline((viewOf(state).type ? text : keyed).replaceAll('`pitwall ', '`/'));
}
