// What Pitwall holds on disk for all projects, and freeing what is idle.

import { join } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { namesIn } from '../base/files/files.ts';
import { isWithin } from '../base/files/paths.ts';
import { type Freed, freeIdle } from '../engine/disk/free.ts';
import { findHoldings, type Holding, isOwnFolder, type Part } from '../engine/disk/holdings.ts';
import { isThere, reasonsToKeep } from '../engine/disk/in-use.ts';
import { capture } from '../exec/capture.ts';
import { setAsideDir } from '../lanes/ignored.ts';
import { requireUser } from './order.ts';

export interface MeasuredPart {
  part: Part;
  bytes: number;
  /** Why it has to stay, if it does. */
  kept?: string;
}

export interface DiskUse {
  holding: Holding;
  isGone: boolean;
  parts: MeasuredPart[];
  /** Neither is ever freed here. */
  logBytes: number;
  setAsideBytes: number;
}

/** Changes nothing. The largest comes first. */
export async function measureDisk(): Promise<DiskUse[]> {
  requireUser('clean');
  const uses: DiskUse[] = [];
  for (const holding of findHoldings()) uses.push(await measure(holding));
  return uses.filter((use) => totalOf(use) > 0).sort((a, b) => totalOf(b) - totalOf(a));
}

/** Frees what was shown as idle, if it still is. */
export async function freeDisk(uses: DiskUse[]): Promise<Omit<Freed, 'parts'> & { bytes: number }> {
  requireUser('clean');
  const all = { bytes: 0, setAside: [] as string[], failures: [] as string[] };
  for (const use of uses) {
    const idle = idleIn(use);
    const { parts, setAside, failures } = await freeIdle(use.holding, (part) =>
      idle.some((each) => each.part === part),
    );
    all.bytes += bytesIn(idle.filter(({ part }) => parts.includes(part))) - (await sizeOf(setAside));
    all.setAside.push(...setAside);
    all.failures.push(...failures);
  }
  return all;
}

export const idleIn = ({ parts }: DiskUse): MeasuredPart[] => parts.filter(({ kept }) => !kept);

export const bytesIn = (parts: MeasuredPart[]): number => parts.reduce((sum, { bytes }) => sum + bytes, 0);

export const totalOf = ({ parts, logBytes, setAsideBytes }: DiskUse): number =>
  bytesIn(parts) + logBytes + setAsideBytes;

async function measure(holding: Holding): Promise<DiskUse> {
  const { project, evidenceDir } = holding;
  const reasons = reasonsOrFault(holding);
  const folders = holding.parts.flatMap((part) => part.folders);
  const parts = await Promise.all(
    holding.parts.map(async (part) => ({ part, bytes: await sizeOf(part.folders), kept: reasons.get(part) })),
  );
  const setAside = setAsideDir({ evidenceDir });
  const [logBytes, setAsideBytes] = await Promise.all([
    sizeOf(restOf(evidenceDir, [...folders, setAside])),
    sizeOf([setAside].filter(isOwnFolder)),
  ]);
  return { holding, isGone: project !== undefined && !isThere(project), parts, logBytes, setAsideBytes };
}

/** One project's damaged folder must not hide the others. */
function reasonsOrFault(holding: Holding): Map<Part, string> {
  try {
    return reasonsToKeep(holding);
  } catch (error) {
    return new Map(holding.parts.map((part) => [part, `they cannot be checked (${messageOf(error)})`]));
  }
}

/** What is in a folder, but for its entries that hold any of these. */
const restOf = (folder: string, others: string[]): string[] =>
  (isOwnFolder(folder) ? namesIn(folder) : [])
    .map((name) => join(folder, name))
    .filter((path) => !others.some((other) => isWithin(path, other)));

/** Links count as themselves. `du` gives its total even if it could not open some folder. */
async function sizeOf(paths: string[]): Promise<number> {
  if (paths.length === 0) return 0;
  const { stdout } = await capture('du', ['-skcP', ...paths], { cwd: '/' });
  return 1024 * (Number.parseInt(stdout.toString().trimEnd().split('\n').at(-1) ?? '', 10) || 0);
}
