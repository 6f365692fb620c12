// The commands that set the engine to work, and stay until that is over or needs the user.

import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, type ExitCode, UsageError } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { formatDuration, The } from '../../base/text.ts';
import { ask, debate, type Observer, plan, release } from '../../commands/errands.ts';
import { answerQuestion, pause, startWork } from '../../commands/running.ts';
import { errandOf } from '../../policy/context.ts';
import { isAtRest, questionInTheWay } from '../../policy/errands/waiting.ts';
import { untilReached } from '../../policy/schedule.ts';
import { currentState, readFiles, whileReadable } from '../../project/files.ts';
import { followJournal, type JournalEntry } from '../../project/journal.ts';
import { isEngineUp } from '../../project/lock.ts';
import { openProject } from '../../project/open.ts';
import { currentStatus } from '../../project/public-status.ts';
import { DETACH, defineCommand, type Io } from '../command.ts';
import { follow, followForge, jsonPrinter, plainPrinter, withSignals } from '../follow.ts';

const IN_BACKGROUND = 'Running in the background. `pitwall` shows it, and `pitwall pause` stops it.';

const PATIENCE_MS = 30_000;

export const runCommand = defineCommand({
  summary: 'Start or resume the plan',
  flags: {
    '--until <id>': 'open no further step once this one has landed',
    '--watch': 'stay up, take new cards as they appear, and report at each heartbeat',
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

    return withSignals(project, io, stays, async (observer) => {
      const { attached, letGo } = await startWork(project, { until, watch, hold: stays && wait }, observer);
      try {
        const beat = watch && formatDuration(readFiles(project).config.heartbeat);
        if (beat) io.err(`Watching for new cards until \`pitwall pause\`, with a heartbeat every ${beat}.`);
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

export const planCommand = defineCommand({
  usage: '[goal...]',
  summary: 'Have the Architect question you and propose cards',
  details: "The goal can be an issue's number or address. Alone, it goes on with the plan under way.",
  flags: { '--file <path>': 'read the goal from a file, or with - from stdin', ...DETACH },
  examples: ['plan "A CLI that totals a shopping cart"', 'plan --file spec.md', 'plan 12'],
  page: 'planning.md',
  run({ args: [goal], flags, io }) {
    if (flags.file === '-' && !io.standalone) throw new UsageError('The dashboard has no stdin to read. Name a file.');
    const file = flags.file === undefined ? undefined : { cwd: io.cwd, path: flags.file };
    return withErrand(io, flags, (project, observer) => plan(project, { goal, file }, observer));
  },
});

export const askCommand = defineCommand({
  usage: '[role] [text...]',
  summary: 'Talk to Main, or consult a specialist',
  flags: {
    '--step <id>': 'the step that it is about',
    '--target <paths>': 'what a role that edits may change',
    ...DETACH,
  },
  examples: ['ask main "Why is S4 stuck?"', 'ask debugger "The export is empty on Mondays" --step S4'],
  page: 'roles.md#specialists',
  run: ({ args: [role, text], flags, io }) =>
    withErrand(io, flags, async (project, observer) => {
      const asked = await ask(project, { role, text, ...flags }, observer);
      if (asked.kind !== 'card-added') return asked;
      const why = `${The(asked.title)} changes files, so its work is a card that is judged like any other.`;
      io.out(`${asked.notice}\n${why} \`pitwall run\` builds it.`);
      return EXIT.done;
    }),
});

export const debateCommand = defineCommand({
  usage: '[hint...]',
  summary: 'Have the Architect propose the topics on which councils meet',
  flags: DETACH,
  examples: ['debate', 'debate "Think of the saved games"'],
  page: 'teams.md#councils',
  run: ({ args: [hint], flags, io }) =>
    withErrand(io, flags, (project, observer) => debate(project, { hint }, observer)),
});

export const releaseCommand = defineCommand({
  usage: '[tag]',
  summary: 'Check the tip, draft the notes and, on your yes, make a local tag',
  flags: { '--audit': 'have Security audit it first', ...DETACH },
  examples: ['release', 'release v2.0.0 --audit'],
  page: 'planning.md#releasing',
  run: ({ args: [tag], flags, io }) =>
    withErrand(io, flags, (project, observer) => release(project, { tag, audit: flags.audit }, observer)),
});

export const answerCommand = defineCommand({
  usage: '<question> <option> [note...]',
  summary: 'Answer a question',
  details: 'A running engine acts on it at once; otherwise the next `run` does.',
  examples: ['answer Q1 retry', 'answer Q2 answer "Euros only"'],
  page: 'loop.md#questions',
  run: ({ args: [id, option, note], io, execute }) =>
    withErrand(io, {}, async (project, observer) => {
      const journal = followJournal(project, 'now');
      const answered = await answerQuestion(project, { id, option, note, resume: !io.standalone }, observer);
      if (answered.kind === 'errand-answered') return answered;
      if (answered.kind === 'forge-answered' && io.standalone) return followForge(project, io, journal);
      const waits = answered.kind === 'answered' && !answered.isActedOn;
      io.out(waits ? `${answered.notice} Nothing is running; \`pitwall run\` will act on it.` : answered.notice);
      return answered.kind === 'command-approved' ? execute(answered.argv, io) : EXIT.done;
    }),
});

type ErrandStart = (project: Project, observer: Observer) => Promise<{ id: string; notice?: string } | ExitCode>;

/** `start` gives, resumes or answers an errand. If there is none to stay with, it gives an exit code. */
async function withErrand(io: Io, { detach }: { detach?: boolean }, start: ErrandStart): Promise<ExitCode> {
  const project = await openProject(io.cwd);
  const stays = io.standalone && !detach;
  // From before the order, so that nothing of it is missed.
  const journal = followJournal(project, 'now');
  return withSignals(project, io, stays, async (observer) => {
    const started = await start(project, observer);
    if (typeof started === 'number') return started;
    const { id, notice = 'Going on.' } = started;
    io.out(notice);
    const isNews = ({ step, type, text }: JournalEntry) =>
      step === id && text !== notice && !type.startsWith('question');
    return stays ? followErrand(project, io, id, () => journal().filter(isNews)) : EXIT.done;
  });
}

async function followErrand(project: Project, io: Io, id: string, news: () => JournalEntry[]): Promise<ExitCode> {
  const printer = plainPrinter(io);
  const obstacle = () => questionInTheWay(readFiles(project), id, Date.now());
  const isOver = () => isAtRest(currentState(project), id) || obstacle() !== undefined;
  const status = await follow(project, { news, print: printer.entry, say: io.err, isOver });

  const errand = errandOf(currentState(project), id);
  const held = obstacle();
  const questions = status.questions.filter((each) => each.step === id || each.id === held?.id);
  printer.waiting({ ...status, questions });
  const command = errand?.kind === 'talk' ? 'ask' : errand?.kind;
  if (held && held.step !== id) io.out(`${id} waits on ${held.id} too.`);
  else if (errand?.paused && !held) io.out(`${id} is paused. \`pitwall ${command}\` goes on with it.`);
  else if (!errand && /^(plan|side):/.test(id)) io.out(status.reason);
  return errand ? EXIT.waiting : EXIT.done;
}
