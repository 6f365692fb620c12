import { describeProblem, EXIT, UsageError } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import { giveOrder, startEngine } from '../../engine/client.ts';
import { readFiles } from '../../engine/files.ts';
import { followJournal } from '../../engine/journal.ts';
import { preflight } from '../../engine/preflight.ts';
import { currentStatus } from '../../engine/public-status.ts';
import { openTrusted } from '../../engine/trust.ts';
import { findCard } from '../../policy/lookup.ts';
import { untilReached } from '../../policy/schedule.ts';
import { type About, type Command, DETACH } from '../command.ts';
import { follow } from '../follow.ts';
import { jsonPrinter, plainPrinter } from '../printers.ts';
import { pauseOnSignals } from '../signals.ts';

export const about: About = {
  summary: 'Start or resume the plan',
  flags: {
    '--until <id>': 'open no further step once this one has landed',
    '--watch': 'stay up, take new cards as they appear, and report at each beat',
    '--wait': 'stay for the answer when a question stops the work',
    ...DETACH,
    '--json': 'print a JSON object a line; the last is the status',
  },
  changes: true,
  examples: ['run', 'run --until S3', 'run --watch --detach'],
  page: 'commands.md#run',
};

export const run: Command = async ({ flags, io }) => {
  const watch = Boolean(flags.watch);
  if (watch && flags.until !== undefined)
    throw new UsageError('--watch takes every new card, and --until stops at one. Give one of them.');
  const project = await openTrusted(io.cwd);
  const files = readFiles(project);
  const until = typeof flags.until === 'string' ? findCard(files.plan, flags.until).id : undefined;
  const before = currentStatus(project);
  const attaching = before.state === 'running' && !files.state.paused && !files.state.onlyErrands;
  const awaitsCards = watch && files.plan.cards.length === 0;
  const warnings =
    attaching || awaitsCards ? [] : [...files.plan.warnings.map(describeProblem), ...(await preflight(project, files))];
  for (const warning of warnings) io.err(`Warning: ${warning}`);

  const [journal, startedAt] = [followJournal(project, 'now'), Date.now()];
  // A project that has moved brings its old journal along.
  const news = () => journal().filter(({ at }) => at >= startedAt);
  const printer = flags.json ? jsonPrinter(project, io) : plainPrinter(project, io);
  const stays = io.standalone && !flags.detach;
  await giveOrder(project, {
    type: 'resume',
    anew: !attaching || until !== undefined,
    until,
    watch: watch || (before.watching && until === undefined),
  });
  const stopListening = stays ? pauseOnSignals(project, io.err) : undefined;
  let letGo: (() => void) | undefined;
  try {
    letGo = await startEngine(project, { hold: stays && Boolean(flags.wait) });
    if (watch)
      io.err(
        `Watching for new cards until \`pitwall pause\`, with a beat every ${formatDuration(files.config.heartbeat)}.`,
      );
    if (!stays) {
      if (flags.json) printer.end(currentStatus(project));
      else if (!watch)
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
      wait: watch || Boolean(flags.wait),
      watch,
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
