// Says when another model has served a builder better than its primary. Only the user ever switches.

import { describeSlot, resolveSlots, type Slot, whyNotAllowed } from '../config/models.ts';
import type { Config } from '../config/types.ts';
import { isErrandId } from '../policy/state/errand.ts';
import type { JournalEntry } from '../project/journal.ts';

/** How a step went for one role, put down to the slot on which the role began it. */
interface ModelTrial {
  firstPass: boolean;
  /** Of all the role's runs on the step, so that rework is paid for. Absent if one of them reported none. */
  cost?: number;
}

interface OpenTrial {
  slot: Slot;
  trial: ModelTrial;
  counted: boolean;
}

// Models change under their names, so old steps stop counting.
const MOST_TRIALS = 50;

/** A step counts from its first failed attempt or its landing, so a model is not flattered by those that never land. */
export class Trials {
  /** By role, then by the slot as it is shown. */
  readonly byRole = new Map<string, Map<string, { slot: Slot; trials: ModelTrial[] }>>();
  readonly #open = new Map<string, Map<string, OpenTrial>>();

  add(entry: JournalEntry): void {
    const { step } = entry;
    if (!step || isErrandId(step)) return;
    // A council's members debate a step, and do not build it.
    if (entry.type === 'run-ended' && !entry.sitting && !entry.racer) this.#addRun(step, entry);
    // The best of several says nothing of how one model does alone.
    if (entry.type === 'race') this.#leaveOut(step, entry);
    if (entry.type === 'attempt' || entry.type === 'landed') this.#count(step, entry.type === 'landed');
    if (entry.type === 'landed') this.#open.delete(step);
  }

  #addRun(step: string, { role, slot, outcome, usage }: JournalEntry & { type: 'run-ended' }): void {
    // An outage or a pause says nothing of the model's work.
    if (outcome !== 'result' && outcome !== 'no-result') return;
    const roles = this.#open.get(step) ?? new Map<string, OpenTrial>();
    const open = roles.get(role) ?? { slot, trial: { firstPass: false, cost: 0 }, counted: false };
    const { cost } = open.trial;
    open.trial.cost = cost === undefined || usage.cost === undefined ? undefined : cost + usage.cost;
    this.#open.set(step, roles.set(role, open));
  }

  #leaveOut(step: string, { role, racers: [racer] }: JournalEntry & { type: 'race' }): void {
    const roles = this.#open.get(step) ?? new Map<string, OpenTrial>();
    if (racer && !roles.has(role))
      this.#open.set(step, roles.set(role, { slot: racer.slot, trial: { firstPass: false }, counted: true }));
  }

  #count(step: string, landed: boolean): void {
    for (const [role, open] of this.#open.get(step) ?? []) {
      if (open.counted) continue;
      open.counted = true;
      const { slot, trial } = open;
      trial.firstPass = landed;
      const records = this.byRole.get(role) ?? new Map();
      const trials = [...(records.get(describeSlot(slot))?.trials ?? []), trial].slice(-MOST_TRIALS);
      this.byRole.set(role, records.set(describeSlot(slot), { slot, trials }));
    }
  }
}

const FEWEST_STEPS = 10;
const MOST_CHANCE = 0.05;
const CHEAPER = 2 / 3;

type Score = ReturnType<typeof scoreOf>;

/** Builders only: a judge that passes everything would look best. */
export const recommendations = (trials: Trials, config: Config) =>
  [...trials.byRole.keys()].flatMap((role) => recommendationFor(role, trials, config) ?? []);

export function recommendationFor(role: string, { byRole }: Trials, config: Config) {
  const { primary } = resolveSlots(config, role);
  const { writes, title } = config.roles.get(role) ?? {};
  const records = [...(byRole.get(role) ?? [])].filter(([, { trials }]) => trials.length >= FEWEST_STEPS);
  const own = records.find(([name]) => primary && name === describeSlot(primary));
  if (writes !== 'targets' || !own) return undefined;
  const [ownName, { trials: ownTrials }] = own;
  const [recommended] = records
    .filter(([, { slot, trials }]) => !whyNotAllowed(config, slot) && beats(trials, ownTrials))
    .map(([name, { trials }]) => scoreOf(name, trials))
    .sort((a, b) => b.firstPasses / b.steps - a.firstPasses / a.steps || (a.costUsd ?? 0) - (b.costUsd ?? 0));
  if (!recommended) return undefined;
  const current = scoreOf(ownName, ownTrials);
  const theirs = `${recommended.firstPasses} of ${recommended.steps} steps${atCost(recommended, current)}`;
  const ours = `${current.firstPasses} of ${current.steps} on ${current.slot}`;
  const text = `${title} on ${recommended.slot} passed first time in ${theirs}, against ${ours}, its primary.`;
  return { role, recommended, current, text };
}

function beats(other: ModelTrial[], own: ModelTrial[]): boolean {
  if (chanceOfLead(other, own) < MOST_CHANCE) return true;
  const [theirs, ours] = [costsOf(other), costsOf(own)];
  if (!theirs || !ours || passes(other) / other.length < passes(own) / own.length) return false;
  // The median too, so that one costly step does not decide it.
  return [mean, median].every((typical) => typical(ours) > 0 && typical(theirs) <= CHEAPER * typical(ours));
}

/** Fisher's exact test, one-sided: how often two equally good models would differ by this much. */
function chanceOfLead(other: ModelTrial[], own: ModelTrial[]): number {
  const passed = passes(other) + passes(own);
  let ways = 0;
  for (let lead = passes(other); lead <= Math.min(passed, other.length); lead++)
    ways += choose(other.length, lead) * choose(own.length, passed - lead);
  return ways / choose(other.length + own.length, passed);
}

/** The cost is the mean for a step, and null unless every run reported its own. */
function scoreOf(slot: string, trials: ModelTrial[]) {
  const costs = costsOf(trials);
  const costUsd = costs ? Number(mean(costs).toFixed(6)) : null;
  return { slot, steps: trials.length, firstPasses: passes(trials), costUsd };
}

function atCost({ costUsd: theirs }: Score, { costUsd: ours }: Score): string {
  if (theirs === null || !ours) return '';
  return theirs <= ours * 1.5
    ? ` at ${Math.round((100 * theirs) / ours)}% of the cost`
    : ` at ${(theirs / ours).toFixed(1)} times the cost`;
}

function costsOf(trials: ModelTrial[]): number[] | undefined {
  const costs = trials.flatMap(({ cost }) => cost ?? []);
  return costs.length === trials.length ? costs : undefined;
}

const passes = (trials: ModelTrial[]): number => trials.filter(({ firstPass }) => firstPass).length;
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
const choose = (all: number, some: number): number => (some === 0 ? 1 : (choose(all - 1, some - 1) * all) / some);
