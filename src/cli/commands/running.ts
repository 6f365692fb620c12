import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import type { Project } from '../../base/project.ts';
import { pause, startWork } from '../../commands/running.ts';
import { untilReached } from '../../policy/schedule.ts';
import { currentState, readFiles, whileReadable } from '../../project/files.ts';
import { followJournal } from '../../project/journal.ts';
import { isEngineUp } from '../../project/lock.ts';
import { openProject } from '../../project/open.ts';
import { currentStatus } from '../../project/public-status.ts';
import { DETACH, defineCommand } from '../command.ts';
import { follow } from '../following/follow.ts';
import { jsonPrinter, plainPrinter } from '../following/printers.ts';
import { withSignals } from '../following/signals.ts';

const IN_BACKGROUND = 'Running in the background. `pitwall` shows it, and `pitwall pause` stops it.';

const PATIENCE_MS = 30_000;

export const runCommand = defineCommand({
  summary: 'Start or resume the plan',
  flags: {
    '--until <id>': 'open no further step once this one has landed',
    '--watch': 'stay up, take new cards as they appear, and report at each beat',
    '--wait': 'stay for the answer when a question stops the work',
    ...DETACH,
    '--json': 'print a JSON object a line; the last is the status',
  },
  examples: ['run', 'run --until S3', 'run --watch --detach'],
  page: 'commands.md#run',
  async run({ flags: { until, watch, wait, detach, json }, io }) {
    const project = await openProject(io.cwd);
    const stays = io.standalone && !detach;
    const printer = json ? jsonPrinter(project, io) : plainPrinter(io);
    const journal = followJournal(project, 'now');
    const startedAt = Date.now();
    // A project that has moved brings its old journal along.
    const news = () => journal().filter(({ at }) => at >= startedAt);

    return withSignals(project, { io, stays }, async (observer) => {
      const { attached, letGo } = await startWork(project, { until, watch, hold: stays && wait }, observer);
      try {
        if (watch) io.err(watching(project));
        if (!stays) {
          if (json) printer.end(currentStatus(project));
          else if (!watch) io.out(io.standalone ? IN_BACKGROUND : 'Running.');
          return EXIT.done;
        }
        if (attached) io.err('Attached to the engine that is already running.');
        const telling = { news, print: printer.entry, say: io.err, onWaiting: printer.waiting };
        const status = await follow(project, { ...telling, wait: watch || wait, watch });
        printer.end(status);
        const finished = status.state === 'done' || untilReached(readFiles(project));
        return finished ? EXIT.done : EXIT.waiting;
      } finally {
        letGo();
      }
    });
  },
});

export const pauseCommand = defineCommand({
  summary: 'Stop after the running workers',
  flags: { '--now': 'stop them at once, with their work kept' },
  examples: ['pause', 'pause --now'],
  async run({ flags, io }) {
    const project = await openProject(io.cwd);
    const { notice } = await pause(project, { now: flags.now }, { warn: io.out });
    io.out(notice);
    if (!flags.now || !io.standalone) return;
    const stillPaused = () => whileReadable(() => currentState(project).paused);
    const deadline = Date.now() + PATIENCE_MS;
    while (isEngineUp(project) && stillPaused() && Date.now() < deadline) await sleep(25);
  },
});

function watching(project: Project): string {
  const beat = formatDuration(readFiles(project).config.heartbeat);
  return `Watching for new cards until \`pitwall pause\`, with a beat every ${beat}.`;
}
