// The sandbox and the environment that the engine would give a worker, for a lane that is only a folder.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { mergeAccess } from '../../src/config/access.ts';
import { policyFor } from '../../src/workspace/bounds.ts';

export function boundsIn(folder, { checkout = join(folder, 'checkout'), confined = true, grants, writes }) {
  const [dir, runs] = [join(folder, 'lane'), join(folder, 'evidence', 'runs')];
  mkdirSync(checkout, { recursive: true });
  const project = {
    root: checkout,
    evidenceDir: folder,
    commonDir: join(checkout, '.git'),
    lanesDir: join(folder, 'state/lanes/shop'),
  };
  const access = mergeAccess({ network: ['open'], ...grants });
  const needs = {
    purpose: writes === 'nothing' ? 'reader' : 'worker',
    read: [runs],
    refusedLog: join(folder, 'refused'),
  };
  const lane = { dir, home: join(folder, 'lane-home'), project };
  return {
    environment: { checkout, dir, variables: {}, programs: [], secrets: access.env },
    sandbox: confined ? policyFor(lane, { config: { sandbox: { access } }, isForProofs: false }, needs) : undefined,
  };
}
