import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../base/errors.ts';
import { type ProcessRow, processSource } from './process-table.ts';

const TERM_GRACE_MS = 2000;
/** A process stuck in the kernel outlasts even KILL. */
const GIVE_UP_MS = 10_000;
const UNSETTLED_LOOKS = 5;

/** Tells a live process from any other that has had or will have its PID. */
export const processIdentity = (pid: number): string | undefined =>
  Number.isInteger(pid) && pid > 0 ? processSource.identity(pid) : undefined;

/** Ends every process whose environment has `variable` with a matching value, and their descendants. */
export function endMarked(
  variable: string,
  matches: (value: string) => boolean,
  spare?: (env: Record<string, string>) => boolean,
): Promise<void> {
  const prefix = `${variable}=`;
  return endProcesses(
    ({ environment = [] }) =>
      environment.some((entry) => entry.startsWith(prefix) && matches(entry.slice(prefix.length))),
    ({ environment = [] }) => spare?.(Object.fromEntries(environment.map((entry) => entry.split(/=(.*)/s)))) ?? false,
  );
}

/** Ends what a run or gate started. `group` must be known to be its own; it finds those that dropped the mark. */
export const endRun = (mark: string, group?: number): Promise<void> =>
  endProcesses((row) => row.group === group || (row.environment?.includes(`PITWALL_RUN=${mark}`) ?? false));

/** `group` must be known to be ours. A killed process takes a moment to go, and holds its ports and files until then. */
export async function killGroup(group: number): Promise<void> {
  if (signalIfThere(-group, 'SIGKILL')) await endProcesses((row) => row.group === group);
}

/** A negative PID names a process group. Gives whether it was there. */
export function signalIfThere(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
    return false;
  }
}

type Test = (row: ProcessRow) => boolean;

async function endProcesses(isMarked: Test, isSpared: Test = () => false): Promise<void> {
  // Once proven ours, a process stays so, though the parent that proved it ends first.
  const warned = new Set<string>();
  const keyOf = ({ pid, started }: ProcessRow) => `${pid} ${started}`;
  const began = performance.now();
  for (let look = 1; ; look++) {
    const table = processSource.list().filter(({ pid }) => pid !== process.pid);
    const ours = withDescendants(table, (row) => warned.has(keyOf(row)) || isMarked(row), isSpared);
    const unsettled = look < UNSETTLED_LOOKS && table.some(({ environment }) => !environment);
    if (ours.length === 0 && !unsettled) return;
    const waited = performance.now() - began;
    for (const row of ours) {
      if (waited > TERM_GRACE_MS) signalIfThere(row.pid, 'SIGKILL');
      else if (!warned.has(keyOf(row))) signalIfThere(row.pid, 'SIGTERM');
      warned.add(keyOf(row));
    }
    if (waited > GIVE_UP_MS) return;
    await sleep(Math.min(look * look, 100));
  }
}

/** The roots, their descendants, and the members of any group that one of those leads. Elders come first. */
function withDescendants(table: ProcessRow[], isRoot: Test, isSpared: Test): ProcessRow[] {
  const family = new Set(table.filter((row) => isRoot(row) && !isSpared(row)));
  for (const { pid } of family) {
    for (const row of table) if ((row.parent === pid || row.group === pid) && !isSpared(row)) family.add(row);
  }
  // A shell that is signalled after its child has time to start the next command.
  const depthOf = (row: ProcessRow): number => {
    const parent = table.find(({ pid }) => pid === row.parent);
    return parent && parent !== row && family.has(parent) ? depthOf(parent) + 1 : 0;
  };
  return [...family].sort((a, b) => depthOf(a) - depthOf(b));
}
