// What a worker changed where no snapshot sees it: in a submodule, among ignored files, or in the user's checkout.
import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readEnd } from '../base/files/evidence-files.ts';
import { namesIn } from '../base/files/files.ts';
import { abridged } from '../base/files/path-lists.ts';
import { runDir } from '../base/project.ts';
import { capture } from '../exec/capture.ts';
import { ARTIFACTS_FOLDER } from '../harness/runs/artifacts.ts';
import { runFiles } from '../harness/runs/run-files.ts';
import { uncommittedPaths } from '../lanes/checkout/checkout.ts';
import { asText, fields } from '../lanes/git/git.ts';
import { fromProject } from '../lanes/git/repository.ts';
import { readFromTree } from '../lanes/git/trees.ts';
import { isFolder, setAsideDir, straysIn } from '../lanes/ignored.ts';
import type { Lane } from '../lanes/lane.ts';
import { escapeName } from '../lanes/refs/refs.ts';
import { keepSubmoduleChanges } from '../lanes/submodules.ts';
import { type JobContext, roleOf, type StepContext } from '../policy/context.ts';
import type { Inspection, LeftOut } from '../policy/events.ts';
import type { Run } from '../policy/state/attempt.ts';
import { matcherOf, namesDependencies } from './paths.ts';
import { litterRootOf, writablePaths } from './scope.ts';

const MAX_READ_FILES = 500;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

type Allowed = Pick<Inspection, 'changed' | 'written' | 'candidate'>;

function deletedIn({ changed, written }: Allowed): string[] {
  const isWritten = new Set(written);
  return changed.filter((path) => !isWritten.has(path));
}

export async function leftOut(context: StepContext, lane: Lane, run: Run, allowed: Promise<Allowed>) {
  const { project } = lane;
  const copies = join(setAsideDir(project), escapeName(context.job.id), run.id);
  const [inSubmodules, ignored, patched, inCheckout] = await Promise.all([
    keepSubmoduleChanges(lane, copies),
    ignoredWork(lane, allowed.then(deletedIn)),
    patchedInstalls(lane, runFiles(runDir(project, run.id)).request),
    changedInCheckout(context, lane, run, allowed),
  ]);
  const own = (paths: string[]) => paths.map((path) => fromProject(project, path));
  const isUsed = ignored.length > 0 ? await usedBy(context, lane, await allowed) : () => false;
  // One that was added by force lands.
  const lands = new Set((await allowed).written);
  const unseen = own(ignored).filter((path) => !lands.has(path));
  const used = unseen.filter(isUsed);
  const found: LeftOut[] = [
    { paths: own(inSubmodules).filter((path) => !litterRootOf(path)), why: 'inside a submodule', needed: true },
    { paths: used, why: 'ignored by git, though the change refers to it or has moved a file there', needed: true },
    {
      paths: unseen.filter((path) => !isUsed(path) && (isSource(path) || isFixture(path))),
      why: 'ignored by git',
      needed: false,
    },
    { paths: own(patched), why: 'among the files that setup makes', needed: false },
    { paths: own(inCheckout.named), why: "in the user's checkout, not in the lane", needed: true },
    { paths: own(inCheckout.inScope), why: "in the user's checkout, by the worker or by the user", needed: false },
  ];
  return found.filter(({ paths }) => paths.length > 0).map((each) => ({ ...each, paths: abridged(each.paths) }));
}

/** Whether the card names a file, or the change newly names it as a path or a module, or deletes one of its name. */
async function usedBy({ attempt, card }: StepContext, { project }: Lane, allowed: Allowed) {
  const { written, candidate } = allowed;
  const moved = deletedIn(allowed).map((path) => posix.basename(path));
  const sources = written.filter((path) => !/ignore$|\.md$/.test(path)).slice(0, MAX_READ_FILES);
  const textIn = async (tree: string) => [...(await readFromTree(project, tree, sources)).values()].join('\n');
  const [before, after] = await Promise.all([textIn(attempt.base), textIn(candidate.tree)]);
  return (path: string): boolean => {
    const { dir, name, base } = posix.parse(path.replace(/\/(index|__init__|mod)\.\w+$/, ''));
    const [folder, stem, file] = [posix.basename(dir), name, base].map((part) => part.replace(/\W/g, '\\$&'));
    const forms = [
      `\\./${stem}\\b`,
      `['"]${file}['"]`,
      `\\b(import|from|mod) \\.?${stem}\\b`,
      folder && `\\b${folder}(/|\\.|::)${stem}\\b`,
    ];
    const mention = new RegExp(forms.filter(Boolean).join('|'));
    const isNewlyNamed = !base.startsWith('.') && mention.test(after) && !mention.test(before);
    return card.targets.includes(path) || moved.includes(posix.basename(path)) || isNewlyNamed;
  };
}

/**
 * The user may be at work there too. A change is the worker's if its output has the file's whole path. It may be if the
 * output names the checkout, or if the harness does not say what it does.
 */
async function changedInCheckout(context: JobContext, { project }: Lane, run: Run, allowed: Promise<Allowed>) {
  const changedAt = (path: string) => {
    const file = join(project.root, path);
    // A deletion shows in the time of its folder.
    const trace = [file, posix.dirname(file)].find((each) => existsSync(each));
    return trace ? lstatSync(trace).ctimeMs : 0;
  };
  const uncommitted = await uncommittedPaths(project);
  const paths = uncommitted.filter((path) => changedAt(path) > run.startedAt && !litterRootOf(path));
  const { stdout, stderr } = runFiles(runDir(project, run.id));
  const output = paths.length > 0 ? [stdout, stderr].map((log) => readEnd(log, MAX_OUTPUT_BYTES)).join('\n') : '';
  const named = output.includes(project.root)
    ? paths.slice(0, MAX_READ_FILES).filter((path) => output.includes(join(project.root, path)))
    : [];
  const isOpaque = 'command' in (context.config.harnesses[run.slot.harness] ?? {});
  const isWritable = matcherOf(writablePaths(context, roleOf(context, run.role)));
  // One that the run changed in its lane too is in the way of the landing, and is asked about then.
  const inLane = new Set((await allowed).written);
  const isSuspect = (path: string) => isWritable(path) && !inLane.has(path);
  const others = isOpaque || output.includes(project.root) ? paths.filter((path) => !named.includes(path)) : [];
  return { named, inScope: others.filter((path) => isSuspect(fromProject(project, path))) };
}

// Which of the ignored files in a lane look written, rather than built or installed. Paths are from the top of the lane.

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
async function ignoredWork(lane: Lane, deleted: Promise<string[]>): Promise<string[]> {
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
    (path) => !isCompiled(path) && (!LEFT_BY_RUNS.test(path) || isFixture(path)) && !namesDependencies(path),
  );
}

/** Files edited, since `marker` was written, inside what setup made. The next check-out sets such a folder aside. */
export async function patchedInstalls(lane: Lane, marker: string): Promise<string[]> {
  const patched: string[] = [];
  for (const bytes of lane.notes.installed?.slice(0, MAX_FOLDERS) ?? []) {
    const folder = asText(bytes);
    if (!holdsInstalls(lane, folder)) continue;
    const files = (await writtenIn(lane, folder, ['-newer', marker])).filter(isSource);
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
  const isCache = ['(', '-name', '.*', '!', '-name', '.pnpm', '-o', '-name', '__pycache__', ')'];
  const isWanted = ['-type', 'f', ...tests];
  const query = [`./${folder.slice(0, -1)}`, '-mindepth', '1', ...isCache, '-prune', '-o', ...isWanted, '-print0'];
  const { stdout, cut } = await capture('find', query, { cwd: dir, maxBuffer: 64 * 1024 });
  return { files: fields(stdout.toString()).map((path) => posix.normalize(path)), cut };
}

async function writtenIn(lane: Lane, folder: string, tests: string[] = []): Promise<string[]> {
  const { files, cut } = await find(lane, folder, tests);
  const isInstalled = files.some((path) => namesDependencies(path) || path.includes('.dist-info/'));
  return cut || isInstalled || files.length > MOST_WRITTEN ? [] : files;
}

const isFixture = (path: string): boolean =>
  /(^|\/)(_*fixtures?_*|test_?data|__snapshots__|samples?|golden)\//i.test(path) &&
  !/\.(py[co]|[oa]|class)$/.test(path);

const isSource = (path: string): boolean => SOURCE.test(path);

function isOutput({ dir }: Lane, folder: string): boolean {
  const parent = posix.dirname(folder);
  const isAtTop = () => parent === '.' || namesIn(join(dir, parent)).some(namesDependencies);
  return posix.basename(folder).startsWith('.') || (BUILT.test(posix.basename(folder)) && isAtTop());
}
