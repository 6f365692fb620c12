// What a worker changed where no snapshot sees it: in a submodule, among ignored files, or in the Human's checkout.

import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { readEnd } from '../base/files/evidence-files.ts';
import { abridged } from '../base/files/path-lists.ts';
import { runDir } from '../base/project.ts';
import { runFiles } from '../harness/runs/run-files.ts';
import { uncommittedPaths } from '../lanes/checkout/checkout.ts';
import { fromProject } from '../lanes/git/repository.ts';
import { readFromTree } from '../lanes/git/trees.ts';
import { setAsideDir } from '../lanes/ignored.ts';
import type { Lane } from '../lanes/lane.ts';
import { escapeName } from '../lanes/refs/names.ts';
import { keepSubmoduleChanges } from '../lanes/submodules.ts';
import type { JobContext, StepContext } from '../policy/context.ts';
import { roleOf } from '../policy/context.ts';
import type { Inspection, LeftOut } from '../policy/events.ts';
import type { Run } from '../policy/state/attempt.ts';
import { ignoredWork, isSource, patchedInstalls } from './ignored-work.ts';
import { litterRootOf } from './litter.ts';
import { matcherOf } from './paths.ts';
import { writablePaths } from './scope.ts';

const MAX_READ_FILES = 500;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

type Allowed = Pick<Inspection, 'changed' | 'written' | 'candidate'>;

function deletedIn({ changed, written }: Allowed): string[] {
  const isWritten = new Set(written);
  return changed.filter((path) => !isWritten.has(path));
}

export async function leftOut(
  context: StepContext,
  lane: Lane,
  run: Run,
  allowed: Promise<Allowed>,
): Promise<LeftOut[]> {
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
  const found: LeftOut[] = [
    { paths: own(inSubmodules).filter((path) => !litterRootOf(path)), why: 'inside a submodule', needed: true },
    {
      paths: unseen.filter(isUsed),
      why: 'ignored by git, though the change refers to it or has moved a file there',
      needed: true,
    },
    { paths: unseen.filter((path) => !isUsed(path) && isSource(path)), why: 'ignored by git', needed: false },
    { paths: own(patched), why: 'among the files that setup makes', needed: false },
    { paths: own(inCheckout.named), why: "in the Human's checkout, not in the lane", needed: true },
    { paths: own(inCheckout.inScope), why: "in the Human's checkout, by the worker or by the Human", needed: false },
  ];
  return found.filter(({ paths }) => paths.length > 0).map((each) => ({ ...each, paths: abridged(each.paths) }));
}

/** Whether the card names a file, or the change newly names it as a path or a module, or deletes one of its name. */
async function usedBy({ attempt, card }: StepContext, { project }: Lane, allowed: Allowed) {
  const { written, candidate } = allowed;
  const moved = deletedIn(allowed).map((path) => posix.basename(path));
  const sources = written.filter((path) => !/ignore$|\.md$/.test(path)).slice(0, MAX_READ_FILES);
  const [before = '', after = ''] = await Promise.all(
    [attempt.base, candidate.tree].map(async (side) =>
      [...(await readFromTree(project, side, sources)).values()].join('\n'),
    ),
  );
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
    return (
      card.targets.includes(path) ||
      moved.includes(posix.basename(path)) ||
      (!base.startsWith('.') && mention.test(after) && !mention.test(before))
    );
  };
}

/**
 * The Human may be at work there too. A change is the worker's if its output has the file's whole path. It may be if the
 * output names the checkout, or if the harness does not say what it does.
 */
async function changedInCheckout(context: JobContext, { project }: Lane, run: Run, allowed: Promise<Allowed>) {
  const changedAt = (path: string) => {
    const file = join(project.root, path);
    // A deletion shows in the time of its folder.
    const trace = [file, posix.dirname(file)].find((each) => existsSync(each));
    return trace ? lstatSync(trace).ctimeMs : 0;
  };
  const paths = (await uncommittedPaths(project)).filter(
    (path) => changedAt(path) > run.startedAt && !litterRootOf(path),
  );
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
