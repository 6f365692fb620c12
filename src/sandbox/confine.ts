import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inBubblewrap } from './bubblewrap.ts';
import { withClosedNetwork, withProxy } from './network/closed.ts';
import type { Policy, StandIn } from './policy.ts';
import { inSeatbelt } from './seatbelt.ts';

/** The command line that runs `argv` under a policy. With none, it is as it was. */
export function confine(policy: Policy | undefined, argv: string[]): string[] {
  if (!policy) return argv;
  const { network, tmp, scratch } = policy;
  for (const folder of [tmp, scratch]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (process.platform === 'darwin')
    return network ? withProxy(network, inSeatbelt(policy, argv)) : inSeatbelt(policy, argv);
  if (!network) return inBubblewrap(policy, argv);
  return withClosedNetwork(network, argv, (inner, shared) =>
    inBubblewrap({ ...policy, standIns: [...policy.standIns, { path: shared, from: shared, writable: true }] }, inner),
  );
}

/** Copies that stand in for those of these files that exist. What is written to one is lost. */
export function copyStandIns(paths: string[], scratch: string, edit?: (text: string) => string): StandIn[] {
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  return paths
    .filter((path) => existsSync(path))
    .map((path) => {
      const from = join(mkdtempSync(join(scratch, 'copy-')), basename(path));
      if (edit) writeFileSync(from, edit(readFileSync(path, 'utf8')));
      else copyFileSync(path, from);
      return { path, from, writable: true };
    });
}
