import { alertCodes } from '../../base/alert.ts';
import { describeProblem, EXIT } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { oneLine } from '../../base/text.ts';
import { giveOrder, startEngine } from '../../engine/client.ts';
import { readFiles } from '../../engine/files.ts';
import { followJournal, type JournalEntry } from '../../engine/journal.ts';
import { preflight } from '../../engine/preflight.ts';
import { openProject } from '../../engine/project.ts';
import { currentStatus, publicStatus } from '../../engine/public-status.ts';
import { findCard } from '../../policy/lookup.ts';
import { untilReached } from '../../policy/schedule.ts';
import type { Status } from '../../policy/status.ts';
import type { Command, Io } from '../command.ts';
import { follow, pauseOnSignals } from '../follow.ts';
import { describeQuestion, json } from '../print.ts';

export const run: Command = async ({ flags, io }) => {
  const project = await openProject(io.cwd);
  const files = readFiles(project);
  const until = typeof flags.until === 'string' ? findCard(files.plan, flags.until).id : undefined;
  const attaching = currentStatus(project).state === 'running' && !files.state.paused;
  const warnings = attaching ? [] : [...files.plan.warnings.map(describeProblem), ...(await preflight(project, files))];
  for (const warning of warnings) io.err(`Warning: ${warning}`);

  const [journal, startedAt] = [followJournal(project, 'now'), Date.now()];
  // A project that has moved brings its old journal along.
  const news = () => journal().filter(({ at }) => at >= startedAt);
  const printer = flags.json ? jsonPrinter(project, io) : plainPrinter(project, io);
  const stays = io.standalone && !flags.detach;
  await giveOrder(project, { type: 'resume', anew: !attaching || until !== undefined, until });
  const stopListening = stays ? pauseOnSignals(project, io.err) : undefined;
  let letGo: (() => void) | undefined;
  try {
    letGo = await startEngine(project, { hold: stays && Boolean(flags.wait) });
    if (!stays) {
      if (flags.json) printer.end(currentStatus(project));
      else
        io.out(
          io.standalone ? 'Running in the background. `pitwall` shows it, and `pitwall pause` stops it.' : 'Running.',
        );
      return EXIT.done;
    }
    if (attaching) io.err('Attached to the engine that is already running.');
    const status = await follow(project, {
      news,
      print: printer.entry,
      say: io.err,
      wait: Boolean(flags.wait),
      onWaiting: printer.waiting,
    });
    printer.end(status);
    const finished = status.state === 'done' || untilReached(readFiles(project));
    return finished ? EXIT.done : EXIT.waiting;
  } finally {
    stopListening?.();
    letGo?.();
  }
};

function plainPrinter(project: Project, io: Io) {
  const shown = new Set<string>();
  const waiting = ({ questions }: Status) => {
    for (const question of questions.filter(({ id }) => !shown.has(id))) {
      io.out(`\n${describeQuestion(question, readFiles(project).config)}\n`);
      shown.add(question.id);
    }
  };
  return {
    entry({ at, step, type, text }: JournalEntry) {
      if (type === 'question' && process.stdout.isTTY) process.stdout.write(alertCodes(text));
      if (type !== 'gate-started')
        io.out([new Date(at).toTimeString().slice(0, 8), step, oneLine(text)].filter(Boolean).join('  '));
    },
    waiting,
    end(status: Status) {
      waiting(status);
      io.out(status.reason);
    },
  };
}

function jsonPrinter(project: Project, io: Io) {
  const end = (status: Status) => io.out(json({ type: 'status', ...publicStatus(project, status) }));
  const entry = ({ type, at, step, text }: JournalEntry) =>
    io.out(json({ type, at: new Date(at).toISOString(), step: step ?? null, text }));
  return { entry, waiting: end, end };
}
