import { formatDuration, formatTokens } from '../base/format.ts';
import type { Grouping } from './groups.ts';
import { costOf, firstPassRate, type Totals } from './totals.ts';

export interface Measure {
  title: string;
  /** Nothing where it is not known. */
  of(totals: Totals): number | undefined;
  text(totals: Totals): string;
  /** It belongs to a step, and to no role or model. */
  ofSteps?: true;
}

const count = (title: string, name: 'runs' | 'retries' | 'flakyGates'): Measure => ({
  title,
  of: (totals) => totals[name],
  text: (totals) => String(totals[name]),
});

const time = (title: string, name: 'ms' | 'gateMs' | 'waitMs'): Measure => ({
  title,
  of: (totals) => totals[name],
  text: (totals) => (totals[name] > 0 ? formatDuration(totals[name]) : 'none'),
});

export const MEASURES = {
  runs: count('Runs', 'runs'),
  time: time('Time', 'ms'),
  tokens: {
    title: 'Tokens',
    of: ({ tokens }) => tokens,
    text: ({ tokens }) => (tokens === undefined ? 'unknown' : formatTokens(tokens)),
  },
  cost: { title: 'Cost', of: ({ cost }) => cost, text: (totals) => costOf(totals, 'unknown') },
  retries: count('Retries', 'retries'),
  firstPass: {
    title: 'First pass',
    of: firstPassRate,
    text: ({ firstPasses, landings }) => (landings > 0 ? `${firstPasses} of ${landings}` : '–'),
  },
  gateTime: { ...time('Gate time', 'gateMs'), ofSteps: true },
  flaky: { ...count('Flaky', 'flakyGates'), ofSteps: true },
  waiting: { ...time('Waiting', 'waitMs'), ofSteps: true },
} satisfies Record<string, Measure>;

const isOfSteps = (grouping: Grouping): boolean => grouping === 'step' || grouping === 'profile';

export const measuresFor = (grouping: Grouping): Measure[] =>
  Object.values<Measure>(MEASURES).filter(({ ofSteps }) => !ofSteps || isOfSteps(grouping));
