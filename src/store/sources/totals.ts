import { totalTokens, type Usage } from '../../base/contract.ts';

/** A figure that no run reported is absent. `unpriced` counts the runs that worked and reported no cost. */
export interface Totals {
  runs: number;
  retries: number;
  ms: number;
  tokens?: number;
  cost?: number;
  unpriced: number;
}

export const NOTHING: Totals = { runs: 0, retries: 0, ms: 0, unpriced: 0 };

export const totalsOfRun = (usage: Usage, ms: number): Totals => ({
  ...NOTHING,
  runs: 1,
  ms,
  tokens: totalTokens(usage),
  cost: usage.cost,
});

export const sum = (a: Totals, b: Totals): Totals => ({
  runs: a.runs + b.runs,
  retries: a.retries + b.retries,
  ms: a.ms + b.ms,
  tokens: plus(a.tokens, b.tokens),
  cost: plus(a.cost, b.cost),
  unpriced: a.unpriced + b.unpriced,
});

export function addTo(groups: Map<string, Totals>, name: string, totals: Totals): void {
  groups.set(name, sum(groups.get(name) ?? NOTHING, totals));
}

const plus = (a?: number, b?: number) => (a === undefined && b === undefined ? undefined : (a ?? 0) + (b ?? 0));
