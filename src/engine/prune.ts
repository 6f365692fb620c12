import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Project, runDir } from '../base/project.ts';
import { unescapeName } from '../lanes/names.ts';
import { dropKept, listKept } from '../lanes/refs.ts';
import { isErrandId } from '../memory/errands.ts';
import { cardOf, jobOf } from '../policy/files.ts';
import { gateLogsDir } from '../verify/site.ts';
import { currentState, readFiles } from './files.ts';
import { isShelved, isUnlanded } from './kept.ts';
import { readStepRecord, stepRecordPath } from './step-record.ts';

const KEEP_MS = 30 * 24 * 60 * 60_000;

/** Thirty days after a step has landed, its logs and snapshots go. Whatever did not land stays. */
export async function prune(project: Project): Promise<void> {
  const namesIn = (folder: string) =>
    existsSync(join(project.evidenceDir, folder)) ? readdirSync(join(project.evidenceDir, folder)) : [];
  pruneErrands(project, namesIn('runs'));
  const old = namesIn('steps')
    .filter(
      (name) =>
        name.endsWith('.json') && statSync(join(project.evidenceDir, 'steps', name)).mtimeMs < Date.now() - KEEP_MS,
    )
    .map((name) => unescapeName(basename(name, '.json')));
  if (old.length === 0) return;
  const { plan, state } = readFiles(project);
  const kept = await listKept(project);
  const steps = new Set(old.filter((id) => cardOf(plan, id)?.status === 'done' && !jobOf(state, id)));
  // A step that was worked on again, and then marked done by hand, has work that did not land.
  for (const work of kept.filter(({ step }) => steps.has(step)))
    if (isShelved(work) || work.at > (readStepRecord(project, work.step)?.landedAt ?? 0)) steps.delete(work.step);

  await dropKept(
    project,
    kept.filter((work) => steps.has(work.step) && !isUnlanded(work)),
  );
  const runs = namesIn('runs').filter((id) => steps.has(jobOfRun(id)));
  const paths = [
    ...runs.map((id) => runDir(project, id)),
    ...[...steps].flatMap((id) => [gateLogsDir(project, id), stepRecordPath(project, id)]),
  ];
  for (const path of paths) rmSync(path, { recursive: true, force: true });
}

/** What an errand found is in the memory files, so its logs go thirty days after they were written. */
function pruneErrands(project: Project, runs: string[]): void {
  for (const id of runs.filter((run) => isErrandId(jobOfRun(run)))) {
    const isOld = statSync(runDir(project, id)).mtimeMs < Date.now() - KEEP_MS;
    if (isOld && !jobOf(currentState(project), jobOfRun(id)))
      rmSync(runDir(project, id), { recursive: true, force: true });
  }
}

const jobOfRun = (id: string): string => unescapeName(id.split('.').slice(0, -2).join('.'));
