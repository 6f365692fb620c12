// An errand in a terminal: stay until it is over or needs the Human.

import type { ExitCode } from '../../base/errors.ts';
import { EXIT } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import type { Observer } from '../../commands/errands.ts';
import { currentState, readFiles } from '../../engine/files.ts';
import type { JournalEntry } from '../../engine/journal.ts';
import { followJournal } from '../../engine/journal.ts';
import type { Errand } from '../../memory/errands.ts';
import { isAtRest, questionInTheWay } from '../../policy/errands/waiting.ts';
import { errandOf } from '../../policy/files.ts';
import type { Io } from '../command.ts';
import { follow } from './follow.ts';
import { plainPrinter } from './printers.ts';
import { withSignals } from './signals.ts';

type Attend = (errand: { id: string; notice?: string }) => Promise<ExitCode>;

/** `act` gives, resumes or answers an errand, and then hands it to `attend`. */
export function withErrand(
  project: Project,
  { io, detach }: { io: Io; detach?: boolean },
  act: (observer: Observer, attend: Attend) => Promise<ExitCode>,
): Promise<ExitCode> {
  const stays = io.standalone && !detach;
  // From before the order, so that nothing of it is missed.
  const journal = followJournal(project, 'now');
  return withSignals(project, { io, stays }, (observer) =>
    act(observer, async ({ id, notice = 'Going on.' }) => {
      io.out(notice);
      if (!stays) return EXIT.done;
      const isNews = ({ step, type, text }: JournalEntry) =>
        step === id && text !== notice && !type.startsWith('question');
      return followErrand(project, io, id, () => journal().filter(isNews));
    }),
  );
}

async function followErrand(project: Project, io: Io, id: string, news: () => JournalEntry[]): Promise<ExitCode> {
  const printer = plainPrinter(project, io);
  const obstacle = () => questionInTheWay(readFiles(project), id, Date.now());
  const isOver = () => isAtRest(currentState(project), id) || obstacle() !== undefined;
  const status = await follow(project, { news, print: printer.entry, say: io.err, isOver });

  const errand = errandOf(currentState(project), id);
  const held = obstacle();
  const questions = status.questions.filter((each) => each.step === id || each.id === held?.id);
  printer.waiting({ ...status, questions });
  if (held && held.step !== id) io.out(`${id} waits on ${held.id} too.`);
  else if (errand?.paused && !held) io.out(`${id} is paused. \`pitwall ${commandFor(errand)}\` goes on with it.`);
  else if (!errand && /^(plan|side):/.test(id)) io.out(status.reason);
  return errand ? EXIT.waiting : EXIT.done;
}

const commandFor = ({ kind }: Errand): string => (kind === 'talk' ? 'ask' : kind);
