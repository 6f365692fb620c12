// Finds report files without walking more of the tree than it must.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { LineTail } from '../../base/files/evidence-files.ts';
import { isDirectory, isFile } from '../../base/files/paths.ts';
import { newRun, ranIn, type TestRun } from '../report.ts';
import type { Gate, Watched } from '../runner.ts';

/** The kernel stamps files by a clock that may be one tick behind. */
const CLOCK_TICK_MS = 10;
const MAX_FOLDERS = 5000;
const HOLDS_NO_MODULE = /^(\..*|node_modules|src|target|build)$/;

/** Never a pipe or a device, which could not be read to an end. */
export const isFresh = (path: string, { startedAt }: Gate): boolean =>
  isFile(path) && (orUndefined(() => statSync(path).mtimeMs >= startedAt - CLOCK_TICK_MS) ?? false);

function sortedEntries(folder: string): Dirent[] {
  const entries = isDirectory(folder) && orUndefined(() => readdirSync(folder, { withFileTypes: true }));
  return (entries || []).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export const filesIn = (folder: string, name: RegExp): string[] =>
  sortedEntries(folder).flatMap((entry) => (name.test(entry.name) ? join(folder, entry.name) : []));

export const foldersIn = (folder: string): string[] =>
  sortedEntries(folder).flatMap((entry) => (entry.isDirectory() ? entry.name : []));

/** The folders under `cwd`, as relative paths, that have a build folder of this name. The nearest come first. */
export function modulesWith(buildFolder: string, cwd: string): string[] {
  const [queue, found]: [string[], string[]] = [[''], []];
  for (const folder of queue) {
    const names = foldersIn(join(cwd, folder));
    if (names.includes(buildFolder)) found.push(folder);
    for (const name of names)
      if (!HOLDS_NO_MODULE.test(name) && queue.length < MAX_FOLDERS) queue.push(join(folder, name));
  }
  return found;
}

/** The paths in the scripts that end in this way, such as the value of `--junitxml=out/unit.xml`. */
export const pathsNamed = (scripts: string[], ending: RegExp): string[] =>
  scripts.flatMap((text) => text.split(/[\s"'=:,;<>|&()]+/)).filter((word) => ending.test(word));

// Reads what the hooks write: a file for each process, with a JSON array [kind, name] on each line.

/** The runs that a hook recorded. One that is empty did not end. */
export const recordedRuns = (gate: Watched, hook: string): TestRun[] =>
  filesIn(gate.folder, new RegExp(`^${hook}-.*\\.events$`))
    .filter((path) => isFresh(path, gate))
    .map(readEvents);

function readEvents(path: string): TestRun {
  const run = newRun();
  try {
    for (const line of new LineTail(path).read()) {
      const [kind, name]: unknown[] = JSON.parse(line);
      if (kind === 'passed' || kind === 'failed') run[kind].push(String(name));
      else if (kind === 'troubled' || kind === 'finished') run[kind] = true;
    }
    return run;
  } catch {
    return { ...run, finished: false, partial: true };
  }
}

/** The recorded runs, and those in the output that the hook missed, as it does where a script resets its variable. */
export function withUnrecorded(recorded: TestRun[], heard: TestRun[], gate: Watched): TestRun[] {
  if (recorded.length === 0) return heard;
  const missed = Math.min(gate.commands.length, heard.length) - recorded.length;
  if (missed <= 0) return recorded;
  const others = [...heard];
  const shapeOf = (run: TestRun) => `${ranIn(run)} ${run.failed.length}`;
  for (const run of recorded) {
    const same = others.findIndex((other) => shapeOf(other) === shapeOf(run));
    if (same !== -1) others.splice(same, 1);
  }
  return [...recorded, ...others.slice(-missed)];
}
