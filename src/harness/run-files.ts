import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfThere, writeAtomic } from '../base/files.ts';
import type { RunRequest } from './request.ts';
import { rememberKeys } from './secrets.ts';

/** What a run's folder holds, in the order of its life. */
export const runFiles = (dir: string) => ({
  assignment: join(dir, 'assignment.md'),
  /** The assignment as the harness takes it, then any notes. */
  stdin: join(dir, 'stdin'),
  request: join(dir, 'request.json'),
  /** A link to the wrapper's PID. Whoever makes it starts the worker. */
  claim: join(dir, 'claim'),
  stdout: join(dir, 'stdout'),
  stderr: join(dir, 'stderr'),
  /** The totals so far, for readers that skip the start of the log. */
  usage: join(dir, 'usage.json'),
  /** Why Pitwall ended the worker, written before the first signal. */
  ending: join(dir, 'ending.json'),
  exit: join(dir, 'exit'),
  report: join(dir, 'report.json'),
  /** What Main made of it. */
  effect: join(dir, 'effect.json'),
  artifacts: join(dir, 'artifacts'),
  /** Written once they are all there. */
  artifactList: join(dir, 'artifacts.json'),
  /** The logs of the services that run beside it. */
  services: join(dir, 'services'),
});

export function readRequest(dir: string): RunRequest | undefined {
  const request = readJson<RunRequest>(runFiles(dir).request);
  if (request) rememberKeys(request.providers);
  return request;
}

/** A file that a power cut left empty or torn counts as missing. */
export function readJson<T>(path: string): T | undefined {
  const text = readIfThere(path);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Writes nothing if the folder is gone: it is evidence, which may be deleted at any time. */
export function writeJson(path: string, value: unknown): void {
  try {
    writeAtomic(path, `${JSON.stringify(value)}\n`, { flush: false });
  } catch (error) {
    if (existsSync(dirname(path))) throw error;
  }
}

export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export function readEnd(path: string, bytes: number): string {
  if (sizeOf(path) === 0) return '';
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const end = Buffer.allocUnsafe(Math.min(size, bytes));
    return end.toString('utf8', 0, readSync(file, end, 0, end.length, size - end.length));
  } finally {
    closeSync(file);
  }
}
