// A clean lane in which a step's tests are run on code that is meant to fail them.

import { union } from '../../base/data.ts';
import type { GateResult } from '../../policy/state/results.ts';
import type { Matcher } from '../../verify/paths.ts';
import { Services } from '../../workspace/services.ts';
import type { LaneTurn } from '../../workspace/turns.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { headOf, type Pass, type Tried, tryGate } from '../pass.ts';
import type { Recipe } from './test-gates.ts';
import { type Verdict, verdictOf } from './verdict.ts';

/** A candidate, its gates and their green results. */
export interface Subject extends Omit<Pass, 'baseWorkspace'> {
  results: GateResult[];
  isTest: Matcher;
}

/** The lane could not be made ready. Its message ends a sentence. */
export class Unready extends Error {}

// Tests that take longer than this have hung. The seconds allow for a busy machine.
const [TIMES_USUAL, SPARE_MS] = [3, 3000];

export class TestLane {
  /** Setup builds the code that the tests run, so it comes before each run. */
  needsSetup = false;
  /** By command, how long it took on the candidate and what fails there. */
  readonly #usual = new Map<string, { ms: number; failing: string[] }>();
  #services?: Services;

  constructor(
    readonly workspace: Workspace,
    private readonly subject: Subject,
  ) {
    for (const { command, ms, failing = [] } of subject.results) this.#usual.set(command, { ms, failing });
  }

  /** As a fresh clone of `tree` is after setup. */
  async checkOut(tree: string): Promise<void> {
    await this.close();
    const head = await headOf(this.workspace.lane.project, { ...this.subject, tree }, await this.subject.landing?.());
    if (await this.workspace.renew(head, head)) throw new Unready('setup failed');
  }

  async close(): Promise<void> {
    await this.#services?.stop();
    this.#services = undefined;
  }

  excuse(command: string, failing: string[]): void {
    const usual = this.#usual.get(command) ?? { ms: 0, failing: [] };
    this.#usual.set(command, { ...usual, failing: union(usual.failing, failing) });
  }

  /** On the candidate as it is. A command that runs no test is not green. */
  async isGreen(recipe: Recipe): Promise<boolean> {
    for (const step of recipe) {
      const { verdict, tried } = await this.#runCalmly(step, this.workspace.use.config.limits.gate);
      if (verdict.kind !== 'passed' || (step.isTests && tried.tests?.ran === 0)) return false;
      const { ms, failing } = this.#usual.get(step.gate) ?? { ms: 0, failing: [] };
      this.#usual.set(step.gate, { ms: Math.max(ms, tried.result.ms), failing });
    }
    return recipe.length > 0;
  }

  /** Up to the first command that does not pass. */
  async run(recipe: Recipe): Promise<Verdict> {
    const { setup, limits } = this.workspace.use.config;
    const built = setup && this.needsSetup ? await this.workspace.run(setup, { purpose: 'setup' }) : undefined;
    if (built && built.status !== 'green') return { kind: 'unbuilt', failing: [] };
    for (const step of recipe) {
      const usualMs = this.#usual.get(step.gate)?.ms ?? limits.gate;
      const { verdict } = await this.#runCalmly(step, Math.min(limits.gate, TIMES_USUAL * usualMs + SPARE_MS));
      if (verdict.kind !== 'passed') return step.isTests ? verdict : { kind: 'unbuilt', failing: [] };
    }
    return { kind: 'passed', failing: [] };
  }

  /** What held a port may be a worker, or another lane's gate. */
  async #runCalmly(step: Recipe[number], timeoutMs: number) {
    const first = await this.#runOnce(step, timeoutMs);
    return first.verdict.kind === 'busy' ? this.#runOnce(step, timeoutMs, () => true) : first;
  }

  async #runOnce({ command, gate }: Recipe[number], timeoutMs: number, shuns?: LaneTurn['shuns']) {
    const { limits, exclusiveGates } = this.workspace.use.config;
    const own = {
      limits: { ...limits, gate: timeoutMs },
      exclusiveGates: exclusiveGates.includes(gate) ? [command] : [],
    };
    await this.close();
    // A server has the code that it started with, and the data that the last run left.
    this.#services = new Services(this.workspace.with(own));
    const unready = await this.#services.bringUp({ ...this.subject, changed: false });
    const tried: Tried = unready ? { result: unready, scripts: [] } : await tryGate(this.#services, command, shuns);
    return { tried, verdict: verdictOf(tried, this.#usual.get(gate)?.failing ?? []) };
  }
}
