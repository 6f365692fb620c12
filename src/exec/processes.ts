import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, orUndefined } from '../base/errors.ts';
import { captureSync } from './capture.ts';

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

// The system's processes: from /proc on Linux, and from ps elsewhere.

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  started: string;
  /** `NAME=value` entries; absent while the process is between two programs. */
  environment: string[] | undefined;
}

interface ProcessSource {
  /** Live processes only: no zombies. */
  list(): ProcessRow[];
  identity(pid: number): string | undefined;
  commandLine(pid: number): string;
}

const [EXITING, KERNEL_THREAD] = [0x4, 0x200000];

export const procSource: ProcessSource = {
  list: () =>
    userPids().flatMap((name) => {
      const environ = readProc(`${name}/environ`);
      const stat = readStat(name);
      if (!stat) return [];
      const settled = environ !== '' || stat.emptyEnvironment;
      return { pid: Number(name), ...stat, environment: settled ? (environ ?? '').split('\0') : undefined };
    }),
  identity(pid) {
    const stat = readStat(String(pid));
    return stat && `${readProc('sys/kernel/random/boot_id')?.trim()}:${stat.started}`;
  },
  commandLine: (pid) => readProc(`${pid}/cmdline`) ?? '',
};

export const psSource: ProcessSource = {
  list() {
    const showEnvironment = process.platform === 'darwin' ? '-E' : 'e';
    const table = ps('-A', '-ww', showEnvironment, '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command=');
    const listed = ps('-A', '-ww', '-o', 'pid=,command=').matchAll(/^ *(\d+) +(.*)$/gm);
    const commands = new Map([...listed].map(([, pid, command]) => [pid, command]));
    const rows = table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24}) +(.*)$/gm);
    return [...rows].map(([, pid, parent, group, started = '', rest = '']) => {
      // The environment follows the arguments with no mark between, and an argument proves nothing.
      const command = commands.get(pid);
      const known = command !== undefined && rest.startsWith(command);
      const environment = known ? rest.slice(command.length).split(/ (?=[A-Za-z_]\w*=)/) : [];
      return { pid: Number(pid), parent: Number(parent), group: Number(group), started, environment };
    });
  },
  // A time of day, so it differs after a reboot too.
  identity: (pid) => ps('-p', String(pid), '-o', 'stat=,lstart=').match(/^\s*[^Z\s]\S* +(.*\S)/)?.[1],
  commandLine: (pid) => ps('-ww', '-p', String(pid), '-o', 'command='),
};

export const processSource = process.platform === 'linux' ? procSource : psSource;

export const readCommandLine = processSource.commandLine;

/** Most of the table is often the kernel's own threads. PID 2 is their parent, except in a container. */
function userPids(): string[] {
  const kernels = new Set(readStat('2') ? [] : readProc('2/task/2/children')?.split(' '));
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name) && !kernels.has(name));
}

function readStat(pid: string) {
  const text = readProc(`${pid}/stat`);
  if (!text) return undefined;
  // The second field, the name, may hold spaces and brackets. Fields are numbered as in proc(5).
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  const field = (number: number) => fields[number - 3] ?? '';
  if ('ZX'.includes(field(3)) || Number(field(9)) & KERNEL_THREAD) return undefined;
  // The `tail` that feeds a worker holds no port, and the kernel takes up to 30 ms to drop its watch on the file.
  if (Number(field(9)) & EXITING && text.startsWith(`${pid} (tail) `)) return undefined;
  const emptyEnvironment = field(50) !== '0' && field(50) === field(51);
  return { parent: Number(field(4)), group: Number(field(5)), started: field(22), emptyEnvironment };
}

/** Nothing if the process has ended, or is another user's. */
const readProc = (path: string): string | undefined => orUndefined(() => readFileSync(`/proc/${path}`, 'utf8'));

const ps = (...args: string[]): string => captureSync('ps', args, { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' });
