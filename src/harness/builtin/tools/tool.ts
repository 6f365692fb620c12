import { readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import type { Outcome } from '../../../base/contract.ts';
import { isWithin, linkStats, realOrFuturePath } from '../../../base/files/paths.ts';
import { MEMORY_FOLDER } from '../../../base/project.ts';
import type { RunRequest, ToolKind, WorkerEvent } from '../../adapter.ts';
import { ARTIFACTS_FOLDER } from '../../runs/artifacts.ts';
import { runFiles } from '../../runs/run-files.ts';
import type { Image } from '../images.ts';

/** What every tool works in. */
export interface Workplace {
  request: RunRequest;
  /** Where output too long for the model is kept. */
  runDir: string;
  /** Changes to the worker's own environment, for the programs that tools start. They get no provider's key. */
  env: NodeJS.ProcessEnv;
  /** The most characters that one call may give back. */
  outputLimit(): number;
  /** Has the model see an image after this turn's results, or throws why it cannot. */
  show(image: Image): void;
  emit(event: WorkerEvent): void;
  handIn(outcome: Outcome): void;
}

export interface Tool<Input = unknown> {
  kind: ToolKind;
  description: string;
  input: z.ZodType<Input>;
  /** What the user sees of a call. */
  detail(input: Input): string;
  /** The message of whatever it throws goes back to the model. */
  run(input: Input, place: Workplace): string | Promise<string>;
}

export const defineTool = <Input>(tool: Tool<Input>): Tool<Input> => tool;

export const pathSchema = z.string().min(1).describe('Relative to the working folder.');

/** Text within `limit`, keeping its start and its end, where a program says what it did and how it ended. */
export function excerpt(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const gap = `\n[… ${text.length - limit} characters left out …]\n`;
  const kept = Math.max(0, limit - gap.length);
  return wellFormed(text.slice(0, Math.ceil(kept / 3)) + gap + text.slice(text.length - Math.floor((kept * 2) / 3)));
}

/** Providers refuse a request that holds half of a surrogate pair. */
const wellFormed = (text: string): string => Buffer.from(text).toString();

/** `shown` is the path as the model wrote it. */
export function requireStats(path: string, shown: string): Stats {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${shown} does not exist. To see every file, call list with only the glob "*".`);
  return stats;
}

/** Throws unless it is an ordinary file: reading a pipe or a device might never end. */
export function checkFile(path: string, shown: string): void {
  const stats = requireStats(path, shown);
  if (!stats.isFile()) throw new Error(`${shown} is ${stats.isDirectory() ? 'a folder. Use list' : 'not a file'}.`);
}

/** The real path, if it is among the lane's files or those that an assignment points at. Otherwise it throws. */
export function readablePath(path: string, { request, runDir }: Workplace): string {
  const real = realOrFuturePath(resolve(request.cwd, path));
  if (isInLane(real, request) || pointedAt(real, realOrFuturePath(runDir))) return real;
  // In a sandbox, the shell's long output is kept in the private temporary folder.
  if (request.sandbox && dirname(real) === realpathSync(tmpdir()) && /^output-\w+\.log$/.test(basename(real)))
    return real;
  throw outside(path);
}

/** Git's own directory holds copies of the user's settings, with any password in them. */
export function isInLane(real: string, request: RunRequest): boolean {
  const names = relative(realpathSync(request.lane), real).toLowerCase().split(sep);
  return names[0] !== '..' && !names.includes('.git');
}

export const outside = (path: string): Error => new Error(`Refused: ${path} is outside your copy of the project.`);

/** The run's own folder and, in the evidence folder around it, the gates' logs and other runs' artifacts. */
function pointedAt(real: string, runDir: string): boolean {
  const runs = dirname(runDir);
  if (isWithin(runDir, real)) return true;
  if (basename(runs) !== 'runs') return false;
  const [run = ''] = relative(runs, real).split(sep);
  return (
    isWithin(join(runs, '../gates'), real) || (run !== '..' && isWithin(runFiles(join(runs, run)).artifacts, real))
  );
}

/** The absolute path, if this role may write it. Otherwise it throws the reason. */
export function writablePath(path: string, request: RunRequest): string {
  const lane = realpathSync(request.lane);
  const cwd = realpathSync(request.cwd);
  const given = resolve(request.cwd, path);
  const target = isWithin(request.lane, given) ? join(lane, relative(request.lane, given)) : given;
  if (!isWithin(lane, target)) throw outside(path);

  let walked = lane;
  for (const name of relative(lane, target).split(sep)) {
    // Lower case, because macOS takes .GIT for .git.
    if (['.git', MEMORY_FOLDER].includes(name.toLowerCase())) throw new Error(`Refused: no worker writes in ${name}.`);
    walked = join(walked, name);
    if (linkStats(walked)?.isSymbolicLink()) {
      throw new Error(`Refused: ${relative(cwd, walked)} is a link to ${readlinkSync(walked)}. Use the real path.`);
    }
  }

  const { writes, writable = [] } = request;
  if (writes !== 'targets' && !matchesAny(relative(cwd, target), [...writable, ARTIFACTS_FOLDER])) {
    throw new Error(`Refused: this role writes only ${writes}, and ${path} matches none of: ${writable.join(' ')}`);
  }
  return target;
}

/** Each pattern is a file, a folder or a glob. */
const matchesAny = (path: string, patterns: string[]): boolean =>
  patterns.some(
    (pattern) => `${path}/`.startsWith(pattern.replace(/\/?$/, '/')) || picomatch.isMatch(path, pattern, { dot: true }),
  );
