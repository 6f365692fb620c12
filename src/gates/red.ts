import type { GateResult } from '../memory/job.ts';
import { withoutNoise } from '../policy/attempts.ts';
import { isGreen } from '../policy/gates.ts';
import { tryOnBase } from './pass.ts';
import { type Round, runRound } from './round.ts';

/** Looks for a gate that the new tests make fail. One that fails in the same way without them shows nothing. */
export async function tryNewTests(round: Round): Promise<{ shown?: GateResult; results: GateResult[] }> {
  const withTests = await runRound({ ...round, keepsGoing: true });
  const results = [...withTests];
  for (const shown of withTests.filter(({ status, command }) => status === 'red' && round.commands.includes(command))) {
    const without = await tryOnBase(round, shown.command);
    if (without?.command !== shown.command) continue;
    results.push(without);
    if (isGreen(without) || saidBy(without) !== saidBy(shown)) return { shown, results };
  }
  return { results };
}

const saidBy = ({ excerpt = '' }: GateResult): string => withoutNoise(excerpt);
