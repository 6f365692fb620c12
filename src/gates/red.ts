import type { GateResult } from '../memory/job.ts';
import { withoutNoise } from '../policy/attempts.ts';
import type { Work } from '../policy/files.ts';
import { gatesOf, isGreen } from '../policy/gates.ts';
import { runGates } from './round.ts';
import type { Site } from '../workspace/workspace.ts';

/** Looks for a gate that the new tests make fail. One that fails in the same way without them shows nothing. */
export async function tryNewTests(site: Site, { job, card, config }: Work, baseTree: string) {
  const results: GateResult[] = [];
  const runOn = async (tree: string, command: string) => {
    const ran = await runGates(site, { base: job.base, tree, changed: false }, [command]);
    results.push(...ran);
    return ran.find((result) => result.command === command);
  };
  for (const command of job.writtenTests.length > 0 ? gatesOf(card, config) : []) {
    const withTests = await runOn(job.candidate.tree, command);
    if (withTests?.status !== 'red') continue;
    const without = await runOn(baseTree, command);
    const isNew = without && (isGreen(without) || saidBy(without) !== saidBy(withTests));
    if (isNew) return { shown: withTests, results };
  }
  return { results };
}

const saidBy = ({ excerpt = '' }: GateResult): string => withoutNoise(excerpt);
