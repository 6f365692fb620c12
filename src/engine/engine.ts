import { existsSync } from 'node:fs';
import { FileError, messageOf } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { redact, rememberKeys } from '../harness/secrets.ts';
import type { Action, Effect } from '../policy/actions.ts';
import { decide } from '../policy/decide.ts';
import type { JobEvent } from '../policy/events.ts';
import { reduce } from '../policy/reduce.ts';
import { readFiles } from './files.ts';
import { record } from './journal.ts';
import { ONE_AT_A_TIME, perform } from './perform.ts';
import { saveState } from './save-state.ts';
import { Overtaken, type Task } from './task.ts';

// The Human's edits are noticed by looking, since watchers miss renames and network folders.
const LOOK_MS = 250;
// A slip in a file is usually mended within minutes, and the work should then go on by itself.
const BROKEN_FILE_PATIENCE_MS = 10 * 60_000;
const RETRY_FILE_MS = 500;
// Their announcements come from the effects themselves.
const QUIET: Action['type'][] = ['open', 'watch', 'land'];

/** The one loop: ask the policy, perform what it says, record what happened. */
export class Engine {
  readonly #startedAt = Date.now();
  readonly #inHand = new Map<string, { type: Effect['type']; stop: AbortController }>();
  #wake = () => {};
  #holds = 0;
  #settled = false;
  #broken?: { message: string; since: number; retryAt: number };
  #fatal?: unknown;

  constructor(
    readonly project: Project,
    /** Called after each turn in which the files could be read. */
    readonly onTurn: (settled: boolean) => void,
  ) {}

  /** Returns when nothing can move, nothing is due by the clock, and nobody holds it. */
  async run(): Promise<void> {
    while (existsSync(this.project.memoryDir)) {
      if (this.#fatal) throw this.#fatal;
      const dueAt = this.#turn();
      if (dueAt === undefined && this.#inHand.size === 0 && this.#holds === 0) return;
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

  /** Ends running gates and setup. Workers are told to stop through the state, and a landing is finished. */
  interrupt(): void {
    this.#broken &&= { ...this.#broken, since: 0 };
    for (const { stop } of this.#inHand.values()) stop.abort();
  }

  /** What holds the work, once it is clear that it is more than a file caught in the middle of being saved. */
  get trouble(): string {
    return this.#broken && this.#broken.retryAt - this.#broken.since > 1.5 * RETRY_FILE_MS ? this.#broken.message : '';
  }

  /** Gives the time at which something is next due. */
  #turn(): number | undefined {
    try {
      if (!this.#broken || this.#broken.retryAt <= Date.now()) return this.#act();
    } catch (error) {
      this.#onBrokenFile(error);
    }
    const { since = 0, retryAt } = this.#broken ?? {};
    return Date.now() < since + BROKEN_FILE_PATIENCE_MS ? retryAt : undefined;
  }

  #act(): number | undefined {
    const files = readFiles(this.project);
    rememberKeys(files.config.providers);
    const actions = decide(files, Date.now()).filter(({ step }) => !this.#inHand.has(step));
    const change = actions.find((action) => action.type === 'apply');
    if (change) {
      this.#apply(change.step, change.event);
      if (change.event.type !== 'asked')
        record(this.project, { type: 'decision', step: change.step, text: change.reason });
      return Date.now();
    }
    for (const action of actions) if (action.type !== 'wait' && action.type !== 'apply') this.#start(action);

    const settled = this.#inHand.size === 0;
    if (settled && !this.#settled) record(this.project, { type: 'settled', text: 'Nothing is in hand.' });
    // An effect that has been started again may yet fail again.
    if (settled || Date.now() > (this.#broken?.retryAt ?? 0) + 4 * RETRY_FILE_MS) this.#broken = undefined;
    this.#settled = settled;
    this.onTurn(settled);
    const times = actions.flatMap((action) => (action.type === 'wait' && action.until) || []);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  #start(action: Action & Effect): void {
    const { project } = this;
    const { step, type, reason } = action;
    if (ONE_AT_A_TIME.includes(type) && [...this.#inHand.values()].some((other) => other.type === type)) return;
    if (!QUIET.includes(type)) record(project, { type: 'decision', step, text: reason });
    const stop = new AbortController();
    const task: Task = {
      project,
      step,
      reason,
      signal: stop.signal,
      engineStartedAt: this.#startedAt,
      emit: (event) => this.#apply(step, event),
    };
    this.#inHand.set(step, { type, stop });
    perform(task, action)
      .then((event) => event && task.emit(event))
      .catch((error) => this.#onFailure(task, error))
      .catch((error) => this.#onBrokenFile(error))
      .catch((error) => {
        this.#fatal = error;
      })
      .finally(() => {
        this.#inHand.delete(step);
        this.#wake();
      });
  }

  #apply(step: string, event: JobEvent): void {
    const files = readFiles(this.project);
    saveState(this.project, files.state, reduce(files, step, event, Date.now()));
    this.#broken = undefined;
  }

  /** An effect that recorded nothing is simply decided again, so only a fault of its own needs the Human. */
  #onFailure(task: Task, error: unknown): void {
    if (error instanceof FileError) throw error;
    if (task.signal.aborted || error instanceof Overtaken) return;
    task.emit({ type: 'asked', question: { kind: 'error', text: redact(messageOf(error)) } });
  }

  #onBrokenFile(error: unknown): void {
    if (!(error instanceof FileError)) throw error;
    const [earlier, { message }] = [this.#broken, error];
    this.#broken = { message, since: earlier?.since ?? Date.now(), retryAt: Date.now() + RETRY_FILE_MS };
    if (earlier?.message !== message) record(this.project, { type: 'notice', text: `The work is held. ${message}` });
  }
}
