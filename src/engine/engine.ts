import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { withDiskAdvice } from '../base/error-log.ts';
import { ClusterFault, FileError, PodLost } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { redact, rememberKeys } from '../base/secrets/redact.ts';
import { wantsProof } from '../policy/checks/gates.ts';
import { isPaused, isWatching, type ProjectState, type Target } from '../policy/context.ts';
import { decide } from '../policy/decide.ts';
import { type Action, apply, type Effect } from '../policy/decision.ts';
import type { JobEvent } from '../policy/events.ts';
import { contextOf, situationOf } from '../policy/jobs/find-context.ts';
import { wantsStack } from '../policy/landing/queue.ts';
import { asked } from '../policy/questions/ask.ts';
import { clusterQuestion } from '../policy/questions/run/cluster.ts';
import { errorQuestion } from '../policy/questions/run/error.ts';
import { reduce } from '../policy/reduce.ts';
import { hasUseFor } from '../policy/schedule.ts';
import { currentState, readFiles, whileReadable } from '../project/files.ts';
import { record } from '../project/journal.ts';
import { type EffectContext, Overtaken } from './effects/context.ts';
import { ONE_AT_A_TIME, perform } from './effects/perform.ts';
import { ForgeSync } from './forge/sync.ts';
import { saveState } from './save-state.ts';
import { Trouble } from './trouble.ts';

// The user's edits are noticed by looking, since watchers miss renames and network folders.
const LOOK_MS = 250;
// The journal hears of these in other words.
const QUIET: (Effect | JobEvent)['type'][] = [
  'open',
  'watch',
  'land',
  'asked',
  'gate-failed',
  'file-report',
  'sitting-ended',
  'race-decided',
];
const NEEDS_NO_JOB: Effect['type'][] = ['open', 'ready-lane'];
// Far more than any step needs between two workers.
const MAX_MOVES = 100;

/** The one loop: record what has happened, ask the policy, perform what it says. */
export class Engine {
  readonly trouble: Trouble;
  readonly #forge: ForgeSync;
  readonly #startedAt = Date.now();
  /** By `keyOf`. */
  readonly #inHand = new Map<string, Action & Effect & { stop: AbortController; lane?: number }>();
  /** By attempt, the moves made since it last had a worker or waited. */
  readonly #moves = new Map<string, number>();
  /** They wait here while a file is broken, so that no gate is run again for that. */
  readonly #unrecorded: { target: Target; event: JobEvent }[] = [];
  /** The keys whose last effect failed. */
  readonly #failed = new Set<string>();
  #wake = () => {};
  #holds = 0;
  #settled = false;
  #quitting = false;

  constructor(
    readonly project: Project,
    /** Called after each turn in which the files could be read. */
    readonly onTurn: (settled: boolean) => void,
  ) {
    this.trouble = new Trouble(project);
    this.#forge = new ForgeSync(project, () => this.#wake());
  }

  /** Returns when nothing can move, nothing is due by the clock, and nobody holds it. */
  async run(): Promise<void> {
    for (;;) {
      if (!existsSync(this.project.memoryDir)) this.quit();
      const dueAt = this.#quitting ? undefined : this.#turnUnlessHeldUp();
      const isIdle = this.#inHand.size === 0 && !this.#forge.cause;
      if (dueAt === undefined && isIdle && (this.#quitting || !this.#isHeld)) return;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, Math.min(LOOK_MS, (dueAt ?? Number.POSITIVE_INFINITY) - Date.now()));
        this.#wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  /** Keeps the engine up until the result is called, and then has it look at the files. */
  hold(): () => void {
    this.#holds += 1;
    return () => {
      this.#holds -= 1;
      this.#settled = false;
      this.#wake();
    };
  }

  get #isHeld(): boolean {
    return this.#holds > 0 || whileReadable(() => isWatching(currentState(this.project))) === true;
  }

  /** Whether setup or a gate may be running. */
  get isChecking(): boolean {
    return [...this.#inHand.values()].some(runsGates);
  }

  /** Ends running workers, gates and setup. A landing is finished. */
  interrupt(): void {
    for (const { stop } of this.#inHand.values()) stop.abort();
    this.#forge.interrupt();
  }

  /** Stops without the files' help. The next engine finds out what this one could not record. */
  quit(): void {
    this.#quitting = true;
    this.interrupt();
  }

  /** Gives the time at which something is next due. */
  #turnUnlessHeldUp(): number | undefined {
    try {
      const dueAt = this.#turn();
      this.trouble.clear();
      return dueAt;
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      this.#failed.clear();
      const patientUntil = this.trouble.note(error);
      return whileReadable(() => currentState(this.project).paused) ? undefined : patientUntil;
    }
  }

  #turn(): number | undefined {
    this.#recordEvents();
    const files = readFiles(this.project);
    rememberKeys(files.config.providers);
    // The user has deleted its job, or all of STATE.yaml. Nothing may take its lane until it has ended.
    const forgotten = [...this.#inHand.values()].filter(
      (action) => !NEEDS_NO_JOB.includes(action.type) && !situationOf(files, action, Date.now()).attempt,
    );
    for (const { stop } of forgotten) stop.abort();
    if (forgotten.length > 0) return undefined;
    this.#endNeedlessProofs(files);
    const actions = decide(files, Date.now())
      .filter((action) => this.#mayStart(action) && this.#isLaneFree(files, action))
      .map((action) => this.#unlessGoingRound(action));
    const change = actions.find((action) => action.type === 'apply');
    if (change) {
      const { step, event, reason } = change;
      if (!QUIET.includes(event.type)) record(this.project, { type: 'decision', step, text: reason });
      this.#count(change);
      this.#unrecorded.push({ target: change, event });
      this.#recordEvents();
      return Date.now();
    }
    for (const action of actions)
      if (action.type !== 'wait' && action.type !== 'apply') void this.#perform(action, files);

    this.#forge.startIfDue(files);
    // A poll is no news to those who follow the work, but what has landed during one is yet to be pushed.
    const { cause } = this.#forge;
    const settled = this.#inHand.size === 0 && (!cause || (cause === 'poll' && this.#settled));
    if (settled && !this.#settled) record(this.project, { type: 'settled', text: 'Nothing is in hand.' });
    this.#settled = settled;
    this.onTurn(this.#inHand.size === 0);
    const times = actions.flatMap((action) => (action.type === 'wait' && action.until) || []);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  /** An attempt does one thing at a time, except that its runs are watched, others launched and its proof made side by side. */
  #mayStart(action: Action): boolean {
    const inHand = [...this.#inHand.values()];
    const joins = action.type === 'watch' || isProof(action) || (action.type === 'launch' && action.seat !== undefined);
    const allows = (other: Action) =>
      isProof(other)
        ? joins || ['launch', 'apply', 'wait'].includes(action.type)
        : joins && (other.type === 'watch' || other.type === 'launch');
    const own = inHand.filter((other) => attemptKey(other) === attemptKey(action));
    // Another job may have had the lane, and be ending its proof there.
    const isLaneBusy = inHand.some((other) => isProof(other) && other.stop.signal.aborted);
    return !this.#inHand.has(keyOf(action)) && own.every(allows) && !(isLaneBusy && runsGates(action));
  }

  /** A lane may be given to a job while it is being readied, or be given up while work there is ending. */
  #isLaneFree(files: ProjectState, action: Action): boolean {
    const inHand = [...this.#inHand.values()];
    if (action.type === 'ready-lane') return !inHand.some(({ lane }) => lane === action.lane);
    const readied = inHand.find(({ type }) => type === 'ready-lane');
    return !readied || action.type === 'apply' || situationOf(files, action, 0).attempt?.lane !== readied.lane;
  }

  #endNeedlessProofs(files: ProjectState): void {
    for (const proof of this.#inHand.values()) {
      if (proof.type === 'ready-lane' && !hasUseFor(files, proof.lane)) proof.stop.abort();
      if (!('tree' in proof) || !isProof(proof)) continue;
      const context = contextOf(files, proof, Date.now());
      const wants = proof.type === 'trial' && proof.stacked ? wantsStack : wantsProof;
      const isWanted = context && context.attempt.lane === proof.lane && wants(context, proof.tree);
      // Nobody should have to wait minutes for a pause.
      const givesWay = proof.type === 'mutate' && (isPaused(files.state, proof.step) || files.config.mutants === 'off');
      if (!isWanted || givesWay) proof.stop.abort();
    }
  }

  /** Whatever the state, and whatever a fault in the policy makes of it, the engine comes to rest. */
  #unlessGoingRound(action: Action): Action {
    const { step, attempt, type, reason } = action;
    const key = attemptKey(action);
    if (type === 'wait' || type === 'watch' || type === 'ready-lane') this.#moves.delete(key);
    if ((this.#moves.get(key) ?? 0) < MAX_MOVES) return action;
    this.#moves.delete(key);
    const question = questionAbout(`${step} goes round without getting on. Its last move: ${reason}`);
    return { step, attempt, ...apply(question, reason) };
  }

  #count(target: Target): void {
    const key = attemptKey(target);
    this.#moves.set(key, (this.#moves.get(key) ?? 0) + 1);
  }

  #recordEvents(): void {
    for (const { target, event } of [...this.#unrecorded]) {
      this.#apply(target, event);
      this.#unrecorded.shift();
    }
  }

  #apply(target: Target, event: JobEvent): void {
    const files = readFiles(this.project);
    const save = (happened: JobEvent) =>
      saveState(this.project, files.state, reduce(files, target, happened, Date.now()));
    try {
      save(event);
    } catch (error) {
      if (error instanceof FileError) throw error;
      save(questionAbout(error));
    }
  }

  async #perform(action: Action & Effect, files: ProjectState): Promise<void> {
    const { project } = this;
    const { step, attempt, type, reason } = action;
    if (ONE_AT_A_TIME.includes(type) && [...this.#inHand.values()].some((other) => other.type === type)) return;
    if (!QUIET.includes(type)) record(project, { type: 'decision', step, text: reason });
    const stop = new AbortController();
    const emit = (event: JobEvent) => void this.#unrecorded.push({ target: action, event });
    const { signal } = stop;
    const { lane, racer } = situationOf(files, action, Date.now()).attempt ?? {};
    const task: EffectContext = {
      project,
      step,
      attempt,
      racer: racer?.number,
      reason,
      signal,
      engineStartedAt: this.#startedAt,
      emit,
    };
    const key = keyOf(action);
    this.#inHand.set(key, { lane, ...action, stop });
    this.#count(action);
    try {
      const event = await perform(task, action);
      if (event) emit(event);
      this.#failed.delete(key);
    } catch (error) {
      if (!stop.signal.aborted && !(error instanceof Overtaken)) await this.#onFailure(key, task, error);
    }
    this.#inHand.delete(key);
    this.#wake();
  }

  /** A lane deleted under it, or a file caught half saved, makes an effect fail once. Twice needs the user. */
  async #onFailure(key: string, { emit }: EffectContext, error: unknown): Promise<void> {
    if (error instanceof PodLost) return;
    if (this.#failed.delete(key) || error instanceof ClusterFault) return emit(questionAbout(error));
    this.#failed.add(key);
    await sleep(LOOK_MS);
  }
}

/** It has a lane of its own, and may go on beside the attempt's judges. */
const isProof = (action: Action): boolean =>
  action.type === 'mutate' || (action.type === 'trial' && action.mode === 'beside');

const runsGates = ({ type }: Action): boolean =>
  ['prepare', 'ready-lane', 'trial', 'cross-test', 'try-old-source', 'mutate'].includes(type);

/** Lanes are readied one at a time, and hold up no step. */
const attemptKey = ({ step, attempt = 1, type }: Target & Partial<Pick<Action, 'type'>>): string =>
  type === 'ready-lane' ? type : `${step} ${attempt}`;

function keyOf(action: Action): string {
  if (action.type === 'watch') return `${attemptKey(action)} ${action.run.id}`;
  if (action.type === 'mutate') return `${attemptKey(action)} mutants`;
  return action.type === 'trial' && isProof(action) ? `${attemptKey(action)} ${action.check}` : attemptKey(action);
}

const questionAbout = (error: unknown): JobEvent =>
  error instanceof ClusterFault
    ? asked(clusterQuestion, { text: redact(error.message) })
    : asked(errorQuestion, { text: redact(withDiskAdvice(error)) });
