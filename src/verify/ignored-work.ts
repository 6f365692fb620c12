// Which of the ignored files in a lane look written, rather than built or installed. Paths are from the top of the lane.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { namesIn } from '../base/files.ts';
import { capture } from '../exec/capture.ts';
import { ARTIFACTS_FOLDER } from '../harness/artifacts.ts';
import { asText } from '../lanes/byte-names.ts';
import { fields } from '../lanes/git.ts';
import { isFolder, straysIn } from '../lanes/ignored.ts';
import type { Lane } from '../lanes/lane.ts';
import { litterRootOf } from './litter.ts';
import { namesDependencies } from './paths.ts';

const SOURCE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|cs|fs|php|c|h|cc|cpp|hpp|swift|dart|exs?|lua|sh|sql|json|ya?ml|toml|ini|conf|cfg|properties|env|html|s?css|vue|svelte|md|txt|csv|graphql|proto)$|(^|\/)\.env(\.|$)/;
const REPORTS = /(^|\/)(\.[^/]+|[^/]+\.egg-info|coverage|htmlcov|test-?results|playwright-report|logs?|te?mp)\/$/i;
// Anywhere but beside a manifest, such a name may be a folder of source that an ignore rule catches by accident.
const BUILT = /^(dist|build|_build|out|target|bin|obj)$/;
// More than this, a tool has made.
const MOST_WRITTEN = 20;
const MAX_FOLDERS = 50;

/** Those that the last worker added or changed. */
export async function ignoredSources(lane: Lane): Promise<string[]> {
  const strays = (await straysIn(lane))
    .map(asText)
    .filter((path) => !litterRootOf(path) && !path.includes(ARTIFACTS_FOLDER));
  const folders = strays.filter((path) => isFolder(path) && !isOutput(lane, path)).slice(0, MAX_FOLDERS);
  const inFolders: string[] = [];
  for (const folder of folders) inFolders.push(...(await writtenIn(lane, folder)));
  const isCompiled = (path: string) =>
    /\.(js|d\.ts)$/.test(path) && existsSync(join(lane.dir, path.replace(/\.(js|d\.ts)$/, '.ts')));
  return [...strays.filter(isSource), ...inFolders].filter((path) => !isCompiled(path));
}

/** Files edited, since `marker` was written, inside what setup made. The next check-out sets such a folder aside. */
export async function patchedInstalls(lane: Lane, marker: string): Promise<string[]> {
  const patched: string[] = [];
  for (const bytes of lane.notes.installed?.slice(0, MAX_FOLDERS) ?? []) {
    const folder = asText(bytes);
    const isDependencies = posix.basename(folder) === '.venv' || !isOutput(lane, folder);
    const files = isDependencies ? await writtenIn(lane, folder, ['-newer', marker]) : [];
    if (files.length === 0) continue;
    patched.push(...files);
    const { [bytes]: _, ...ignored } = lane.notes.ignored;
    lane.note({ ignored, setup: undefined });
  }
  return patched;
}

async function writtenIn({ dir }: Lane, folder: string, tests: string[] = []): Promise<string[]> {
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
  const files = fields(stdout.toString()).map((path) => posix.normalize(path));
  const isInstalled = files.some((path) => namesDependencies(path) || path.includes('.dist-info/'));
  return cut || isInstalled || files.length > MOST_WRITTEN ? [] : files.filter(isSource);
}

const isSource = (path: string): boolean => SOURCE.test(path) && !namesDependencies(path);

function isOutput({ dir }: Lane, folder: string): boolean {
  const parent = posix.dirname(folder);
  const isAtTop = () => parent === '.' || namesIn(join(dir, parent)).some(namesDependencies);
  return REPORTS.test(folder) || (BUILT.test(posix.basename(folder)) && isAtTop());
}
