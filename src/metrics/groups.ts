import { cardOf, jobOf, type ProjectState, titleOf } from '../policy/context.ts';
import { profileOf } from '../policy/stages/profile.ts';
import type { Tally } from './tally.ts';
import { addTo, type Totals } from './totals.ts';

type Figures = Pick<Tally, 'by' | 'landings'>;

export const GROUPINGS = ['role', 'model', 'profile', 'step'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface Row {
  name: string;
  /** What people are shown. */
  label: string;
  totals: Totals;
}

/** In the order in which they first ran. */
export function rowsBy(grouping: Grouping, tally: Figures, files: ProjectState): Row[] {
  const labelOf = (name: string) => {
    if (grouping === 'step') return `${name} ${cardOf(files.plan, name)?.title ?? ''}`.trim();
    return grouping === 'role' ? titleOf(files.config, name) : name;
  };
  const groups = grouping === 'profile' ? byProfile(tally, files) : tally.by[grouping];
  return [...groups].map(([name, totals]) => ({ name, label: labelOf(name), totals }));
}

/** The one that it landed under, or else the one that it has now. A job without a card has none. */
export function profileNameOf(step: string, tally: Figures, { plan, config, state }: ProjectState): string | undefined {
  const card = cardOf(plan, step);
  return tally.landings.get(step)?.profile ?? (card && profileOf(config, card, jobOf(state, step)).name);
}

function byProfile(tally: Figures, files: ProjectState): Map<string, Totals> {
  const profiles = new Map<string, Totals>();
  for (const [step, totals] of tally.by.step) {
    const name = profileNameOf(step, tally, files);
    if (name) addTo(profiles, name, totals);
  }
  return profiles;
}
