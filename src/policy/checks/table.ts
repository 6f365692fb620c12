import type { StepContext } from '../context.ts';
import type { Decision } from '../decision.ts';
import { tableOf } from '../state/values.ts';
import * as all from './all.ts';
import type { Check } from './kind.ts';

export type CheckName = (typeof all)[keyof typeof all]['name'];

export const CHECKS: Check[] = Object.values(all).sort((a, b) => a.rank - b.rank);

const kindOfCheck = tableOf(CHECKS);

export const checkNamed = (kind: CheckName): Check => kindOfCheck({ kind });

export function firstDue(due: (check: Check) => Decision | undefined): Decision | undefined {
  for (const check of CHECKS) {
    const decision = due(check);
    if (decision) return decision;
  }
  return undefined;
}

/** Why a step may not land yet. It may when there is nothing to say. */
export const closingFaults = (context: StepContext): string[] => CHECKS.flatMap((check) => check.fault(context) ?? []);
