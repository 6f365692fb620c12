// The system's processes: from /proc on Linux, and from ps elsewhere.
import { readdirSync, readFileSync } from 'node:fs';
import { orUndefined } from '../base/errors.ts';
import { captureSync } from './capture.ts';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  started: string;
  /** `NAME=value` entries; absent while the process is between two programs. */
  environment: string[] | undefined;
}

export interface ProcessSource {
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

export const readCommandLine = (pid: number): string => processSource.commandLine(pid);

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
  return {
    parent: Number(field(4)),
    group: Number(field(5)),
    started: field(22),
    emptyEnvironment: field(50) !== '0' && field(50) === field(51),
  };
}

/** Nothing if the process has ended, or is another user's. */
const readProc = (path: string): string | undefined => orUndefined(() => readFileSync(`/proc/${path}`, 'utf8'));

const ps = (...args: string[]): string => captureSync('ps', args, { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' });
