// Which of the ignored files in a lane look written, rather than built or installed. Paths are from the top of the lane.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { namesIn } from '../base/files/files.ts';
import { capture } from '../exec/capture.ts';
import { ARTIFACTS_FOLDER } from '../harness/runs/artifacts.ts';
import { asText } from '../lanes/git/byte-names.ts';
import { fields } from '../lanes/git/git.ts';
import { isFolder, straysIn } from '../lanes/ignored.ts';
import type { Lane } from '../lanes/lane.ts';
import { litterRootOf } from './litter.ts';
import { namesDependencies } from './paths.ts';

const SOURCE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|cs|fs|php|c|h|cc|cpp|hpp|swift|dart|exs?|lua|sh|sql|json|ya?ml|toml|ini|conf|cfg|properties|env|html|s?css|vue|svelte|md|txt|csv|graphql|proto)$|(^|\/)\.env(\.|$)/;
// What a program writes as it runs, and so may name without needing it.
const LEFT_BY_RUNS = /\.(log|out|tmp|pid|lock|cache|db|sqlite3?|py[co]|[oa]|so|class|map|tsbuildinfo)$|(^|\/)[^./]+$/;
// Anywhere but beside a manifest, such a name may be a folder of source that an ignore rule catches by accident.
const BUILT = /^(dist|build|_build|out|target|bin|obj|coverage|htmlcov|test-?results|playwright-report|logs?|te?mp)$/i;
// More than this, a tool has made.
const MOST_WRITTEN = 20;
const MAX_FOLDERS = 50;

/** Those that the last worker added or changed. Of the output of builds, only what has one of the `deleted` names. */
export async function ignoredWork(lane: Lane, deleted: Promise<string[]>): Promise<string[]> {
  const strays = (await straysIn(lane))
    .map(asText)
    .filter((path) => !litterRootOf(path) && !path.includes(ARTIFACTS_FOLDER));
  const inFolders: string[] = [];
  for (const folder of strays.filter(isFolder).slice(0, MAX_FOLDERS)) {
    const names = (await deleted).slice(0, MOST_WRITTEN).flatMap((path) => ['-o', '-name', posix.basename(path)]);
    if (!isOutput(lane, folder)) inFolders.push(...(await writtenIn(lane, folder)));
    else if (names.length > 0) inFolders.push(...(await writtenIn(lane, folder, ['(', ...names.slice(1), ')'])));
  }
  const isCompiled = (path: string) =>
    /\.(js|d\.ts)$/.test(path) && existsSync(join(lane.dir, path.replace(/\.(js|d\.ts)$/, '.ts')));
  return [...strays.filter((path) => !isFolder(path)), ...inFolders].filter(
    (path) => !isCompiled(path) && !LEFT_BY_RUNS.test(path) && !namesDependencies(path),
  );
}

/** Files edited, since `marker` was written, inside what setup made. The next check-out sets such a folder aside. */
export async function patchedInstalls(lane: Lane, marker: string): Promise<string[]> {
  const patched: string[] = [];
  for (const bytes of lane.notes.installed?.slice(0, MAX_FOLDERS) ?? []) {
    const folder = asText(bytes);
    const files = holdsInstalls(lane, folder)
      ? (await writtenIn(lane, folder, ['-newer', marker])).filter(isSource)
      : [];
    if (files.length === 0) continue;
    patched.push(...files);
    disown(lane, bytes);
  }
  return patched;
}

/** Has the next check-out take away every folder of the lane's own in which a file was written since `marker`. */
export async function forgetChangedInstalls(lane: Lane, marker: string): Promise<void> {
  for (const bytes of Object.keys(lane.notes.ignored).filter(isFolder).slice(0, MAX_FOLDERS)) {
    const folder = asText(bytes);
    if (holdsInstalls(lane, folder) && (await find(lane, folder, ['-newer', marker])).files.length > 0)
      disown(lane, bytes);
  }
}

const holdsInstalls = (lane: Lane, folder: string): boolean =>
  posix.basename(folder) === '.venv' || !isOutput(lane, folder);

function disown(lane: Lane, folder: string): void {
  const { [folder]: _, ...ignored } = lane.notes.ignored;
  lane.note({ ignored, setup: undefined });
}

/** Apart from caches. */
async function find({ dir }: Lane, folder: string, tests: string[]): Promise<{ files: string[]; cut: boolean }> {
  const caches = [
    '-mindepth',
    '1',
    '(',
    '-name',
    '.*',
    '!',
    '-name',
    '.pnpm',
    '-o',
    '-name',
    '__pycache__',
    ')',
    '-prune',
    '-o',
  ];
  const query = [`./${folder.slice(0, -1)}`, ...caches, '-type', 'f', ...tests, '-print0'];
  const { stdout, cut } = await capture('find', query, { cwd: dir, maxBuffer: 64 * 1024 });
  return { files: fields(stdout.toString()).map((path) => posix.normalize(path)), cut };
}

async function writtenIn(lane: Lane, folder: string, tests: string[] = []): Promise<string[]> {
  const { files, cut } = await find(lane, folder, tests);
  const isInstalled = files.some((path) => namesDependencies(path) || path.includes('.dist-info/'));
  return cut || isInstalled || files.length > MOST_WRITTEN ? [] : files;
}

export const isSource = (path: string): boolean => SOURCE.test(path);

function isOutput({ dir }: Lane, folder: string): boolean {
  const parent = posix.dirname(folder);
  const isAtTop = () => parent === '.' || namesIn(join(dir, parent)).some(namesDependencies);
  return posix.basename(folder).startsWith('.') || (BUILT.test(posix.basename(folder)) && isAtTop());
}
