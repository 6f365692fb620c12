// Says when another model has served a builder better than its primary. Only the Human ever switches.
import { resolveSlots, whyNotAllowed } from '../config/models.ts';
import { describeSlot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import type { Trial, Trials } from './trials.ts';

const FEWEST_STEPS = 10;
const MOST_CHANCE = 0.05;
const CHEAPER = 2 / 3;

export interface Recommendation {
  role: string;
  recommended: Score;
  current: Score;
  text: string;
}

interface Score {
  slot: string;
  steps: number;
  firstPasses: number;
  /** The mean for a step. Null unless every run reported its cost. */
  costUsd: number | null;
}

/** Builders only: a judge that passes everything would look best. */
export const recommendations = (trials: Trials, config: Config): Recommendation[] =>
  [...trials.byRole.keys()].flatMap((role) => recommendationFor(role, trials, config) ?? []);

export function recommendationFor(role: string, { byRole }: Trials, config: Config): Recommendation | undefined {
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

function beats(other: Trial[], own: Trial[]): boolean {
  if (chanceOfLead(other, own) < MOST_CHANCE) return true;
  const [theirs, ours] = [costsOf(other), costsOf(own)];
  if (!theirs || !ours || passes(other) / other.length < passes(own) / own.length) return false;
  // The median too, so that one costly step does not decide it.
  return [mean, median].every((typical) => typical(ours) > 0 && typical(theirs) <= CHEAPER * typical(ours));
}

/** Fisher's exact test, one-sided: how often two equally good models would differ by this much. */
function chanceOfLead(other: Trial[], own: Trial[]): number {
  const passed = passes(other) + passes(own);
  let ways = 0;
  for (let lead = passes(other); lead <= Math.min(passed, other.length); lead++)
    ways += choose(other.length, lead) * choose(own.length, passed - lead);
  return ways / choose(other.length + own.length, passed);
}

function scoreOf(slot: string, trials: Trial[]): Score {
  const costs = costsOf(trials);
  return {
    slot,
    steps: trials.length,
    firstPasses: passes(trials),
    costUsd: costs ? Number(mean(costs).toFixed(6)) : null,
  };
}

function atCost({ costUsd: theirs }: Score, { costUsd: ours }: Score): string {
  if (theirs === null || !ours) return '';
  return theirs <= ours * 1.5
    ? ` at ${Math.round((100 * theirs) / ours)}% of the cost`
    : ` at ${(theirs / ours).toFixed(1)} times the cost`;
}

function costsOf(trials: Trial[]): number[] | undefined {
  const costs = trials.flatMap(({ cost }) => cost ?? []);
  return costs.length === trials.length ? costs : undefined;
}

const passes = (trials: Trial[]): number => trials.filter(({ firstPass }) => firstPass).length;
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
const choose = (all: number, some: number): number => (some === 0 ? 1 : (choose(all - 1, some - 1) * all) / some);
