// `run` or an errand in a terminal: print what the engine does until there is nothing more to wait for.

import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, type ExitCode, UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { alertCodes } from '../base/styled/alert.ts';
import { oneLine } from '../base/text.ts';
import { enginesLastWords, enginesTrouble, FrozenEngine } from '../client/engine.ts';
import type { Observer } from '../commands/errands.ts';
import { json, QUOTE_BAR, setOff } from '../commands/pages/layout.ts';
import { describeQuestion } from '../commands/pages/question.ts';
import { pause } from '../commands/running.ts';
import { describeForge } from '../policy/forge/describe.ts';
import { holds } from '../policy/questions/table.ts';
import { untilReached } from '../policy/schedule.ts';
import { isForgeId } from '../policy/state/forge.ts';
import type { Status } from '../policy/status.ts';
import { currentState, readFiles, whileReadable } from '../project/files.ts';
import type { JournalEntry } from '../project/journal.ts';
import { engineDied, holderOf, isEngineUp } from '../project/lock.ts';
import { currentStatus, publicStatus } from '../project/public-status.ts';
import type { Io } from './command.ts';

interface Following {
  news(): JournalEntry[];
  print(entry: JournalEntry): void;
  say(text: string): void;
  /** Stay while the work waits for the user. */
  wait?: boolean;
  /** Stay for as long as the engine watches for new cards. */
  watch?: boolean;
  onWaiting?(status: Status): void;
  /** Ends the following before the engine has settled. */
  isOver?(): boolean;
  /** While there is an engine, nothing else ends it. */
  staysUntilOver?: boolean;
}

const POLL_MS = 25;
const LOOK_EVERY = 20;
/** `pause --now` takes a frozen engine's lock within this many turns of ending it. */
const HANDOVER_TURNS = 20;
const ORDER_TURNS = 400;
const MOST_SILENCES = 6;
const HELD = 'The work is held until this is fixed. `pitwall run` then follows it again.';

export async function follow(project: Project, following: Following): Promise<Status> {
  const { news, print, say, wait, watch, onWaiting, isOver, staysUntilOver } = following;
  let told = '';
  let turnsWithout = 0;
  let lastHeard: JournalEntry | undefined;
  const askForTrouble = patientAsker(project, say);
  for (let turn = 1; ; turn++) {
    // In this order, all that an engine wrote before it ended is printed.
    const up = isEngineUp(project);
    const trouble = up && turn % LOOK_EVERY === 0 ? await askForTrouble() : undefined;
    const over = whileReadable(() => isOver?.());
    // The journal hears of a change only once the state is flushed. An engine that replies has written both.
    if (over) await askForTrouble();
    const entries = news();
    for (const entry of entries) if (entry.type !== 'settled') print(entry);
    const notices = [told, ...entries.filter(({ type }) => type === 'notice').map(({ text }) => text)];
    told = notices.at(-1) ?? told;
    if (!existsSync(project.memoryDir))
      throw new UsageError(`${project.memoryDir} has been moved or deleted. \`pitwall run\` in its new place goes on.`);
    if (over) return currentStatus(project);
    lastHeard = entries.at(-1) ?? lastHeard;
    turnsWithout = up ? 0 : turnsWithout + 1;
    if (!up && turnsWithout < turnsToWait(project, lastHeard)) {
      await sleep(POLL_MS);
      continue;
    }
    if (!up && engineDied(project)) {
      throw new Error(
        `The engine ended unexpectedly. Nothing is lost: \`pitwall run\` goes on. ${enginesLastWords(project)}`.trim(),
      );
    }
    const settled = !staysUntilOver && entries.some(({ type }) => type === 'settled');
    // While there is an engine, it judges whether a file is broken or only half saved.
    const status = up ? whileReadable(() => (settled ? currentStatus(project) : undefined)) : currentStatus(project);
    const needsAnswer = status?.state === 'waiting' && status.questions.some(holds);
    if (needsAnswer && wait && up && !untilReached(readFiles(project))) onWaiting?.(status);
    else if (status && status.state !== 'running' && !(watch && status.watching)) return status;

    if (trouble && !wait) throw new UsageError(`${trouble}\n${HELD}`);
    // On a full disk the journal cannot say it. If it has, it may have told of the mend too by now.
    if (trouble && !notices.some((text) => text.includes(trouble))) {
      told = `The work is held. ${trouble}`;
      say(told);
    }
    await sleep(POLL_MS);
  }
}

/** With no engine up, a command may be carrying out an order, or be between a dead engine's lock and its own. */
function turnsToWait(project: Project, lastHeard?: JournalEntry): number {
  const holder = holderOf(project);
  if (holder?.alive) return ORDER_TURNS;
  return holder || lastHeard?.type !== 'settled' ? HANDOVER_TURNS : 0;
}

/** It tells of a frozen engine, and stays a while longer for it to wake or for the user's Ctrl-C. */
function patientAsker(project: Project, say: Following['say']): () => Promise<string | undefined> {
  let silences = 0;
  return async () => {
    try {
      const trouble = await enginesTrouble(project);
      silences = 0;
      return trouble;
    } catch (error) {
      if (!(error instanceof FrozenEngine) || ++silences === MOST_SILENCES) throw error;
      if (silences === 1) say(error.message);
      return undefined;
    }
  };
}

/** Stays until the engine has done at the forge what the user asked for. */
export async function followForge(project: Project, io: Io, journal: () => JournalEntry[]): Promise<ExitCode> {
  const printer = plainPrinter(io);
  const news = () => journal().filter(({ step = '', type }) => isForgeId(step) && type === 'notice');
  const isOver = () => !currentState(project).forge.requested;
  const status = await follow(project, { news, print: printer.entry, say: io.err, isOver, staysUntilOver: true });
  const questions = status.questions.filter(({ step }) => isForgeId(step));
  printer.waiting({ ...status, questions });
  const state = currentState(project);
  const standing = describeForge(state, Date.now());
  if (standing) io.out(standing);
  if (state.forge.pull?.mayPush && !status.watching) io.out('`pitwall run --watch` follows its checks and reviews.');
  return questions.length > 0 || state.forge.outage ? EXIT.waiting : EXIT.done;
}

type Observed = (observer: Observer) => Promise<ExitCode>;

/** Runs a command that sets the engine to work. If it `stays`, it hears signals from when the engine starts. */
export async function withSignals(project: Project, io: Io, stays: boolean, act: Observed) {
  let stopListening: (() => void) | undefined;
  try {
    return await act({
      warn: (text) => io.err(`Warning: ${text}`),
      starting() {
        if (stays) stopListening = pauseOnSignals(project, io.err);
      },
    });
  } finally {
    stopListening?.();
  }
}

/** Ctrl-C pauses after the running workers, and a second one at once. Gives the way to stop listening. */
function pauseOnSignals(project: Project, say: (text: string) => void): () => void {
  let interrupts = 0;
  const halt = (now: boolean) => pause(project, { now }, { warn: say }).catch((error: Error) => say(error.message));
  const handlers = {
    SIGINT: () => {
      if (interrupts === 0) say('Press Ctrl-C again to stop at once, with the work kept.');
      return halt(interrupts++ > 0);
    },
    SIGTERM: () => halt(true),
    SIGHUP: () => {
      say('The terminal has gone, and the work goes on. `pitwall run` attaches again.');
      process.exit(129);
    },
  };
  for (const [signal, handler] of Object.entries(handlers)) process.on(signal, handler);
  return () => {
    for (const [signal, handler] of Object.entries(handlers)) process.off(signal, handler);
  };
}

export function plainPrinter(io: Io) {
  const shown = new Set<string>();
  const waiting = ({ questions }: Status) => {
    for (const question of questions.filter(({ id }) => !shown.has(id))) {
      io.out(`\n${describeQuestion(question)}\n`);
      shown.add(question.id);
    }
  };
  return {
    entry(entry: JournalEntry) {
      const { at, step, type, text } = entry;
      if (type === 'question' && process.stdout.isTTY) process.stdout.write(alertCodes(text));
      if (type !== 'gate-started')
        io.out([new Date(at).toTimeString().slice(0, 8), step, oneLine(text)].filter(Boolean).join('  '));
      if (entry.type === 'report') io.out(`\n${setOff(entry.report, QUOTE_BAR)}\n`);
    },
    waiting,
    end(status: Status) {
      waiting(status);
      io.out(status.reason);
    },
  };
}

export function jsonPrinter(project: Project, io: Io) {
  const end = (status: Status) => io.out(json({ type: 'status', ...publicStatus(project, status) }));
  const entry = ({ type, at, step, text }: JournalEntry) =>
    io.out(json({ type, at: new Date(at).toISOString(), step: step ?? null, text }));
  return { entry, waiting: end, end };
}
