// The names of the lanes in which no worker runs. A workers' lane is named by numbers.

const SIDES = ['proof', 'base', 'mutants'] as const;
const WITHOUT_STEP = ['push', 'rewind'] as const;

export const [PUSH_LANE, REWIND_LANE] = WITHOUT_STEP;

/** A lane that goes with the one of this name. */
export const sideLane = (name: string, side: (typeof SIDES)[number]): string => `${name}-${side}`;

const OF_WORKERS = /\d+(-\d+)?/.source;
const SIDE = `-(${SIDES.join('|')})`;

export const WORKERS_LANE = new RegExp(`^${OF_WORKERS}$`);
export const ANY_LANE = new RegExp(`^(${OF_WORKERS}(${SIDE})?|(${WITHOUT_STEP.join('|')})${SIDE})$`);
