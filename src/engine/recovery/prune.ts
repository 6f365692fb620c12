import { rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { namesIn } from '../../base/files/files.ts';
import { type Project, runDir } from '../../base/project.ts';
import { pruneEarlierRuns } from '../../gates/judge.ts';
import { dropKept, listKept, unescapeName } from '../../lanes/refs/refs.ts';
import { cardOf, jobOf } from '../../policy/context.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import { currentState, readFiles } from '../../project/files.ts';
import { readStepRecord, stepRecordPath } from '../../project/step-record.ts';
import { gateLogsDir } from '../../workspace/logs.ts';
import { isShelved, isUnlanded } from '../kept/kept.ts';

const KEEP_MS = 30 * 24 * 60 * 60_000;

/** Thirty days after a step has landed, its logs and snapshots go. Whatever did not land stays. */
export async function prune(project: Project): Promise<void> {
  const [runsDir, stepsDir] = [join(project.evidenceDir, 'runs'), join(project.evidenceDir, 'steps')];
  pruneErrands(project, namesIn(runsDir));
  pruneEarlierRuns(project);
  const old = namesIn(stepsDir)
    .filter((name) => name.endsWith('.json') && isOld(join(stepsDir, name)))
    .map((name) => unescapeName(basename(name, '.json')));
  if (old.length === 0) return;
  const { plan, state } = readFiles(project);
  const kept = await listKept(project);
  const steps = new Set(old.filter((id) => cardOf(plan, id)?.status === 'done' && !jobOf(state, id)));
  // A step that was worked on again, and then marked done by hand, has work that did not land.
  for (const work of kept.filter(({ step }) => steps.has(step)))
    if (isShelved(work) || work.at > (readStepRecord(project, work.step)?.landedAt ?? 0)) steps.delete(work.step);

  const landed = kept.filter((work) => steps.has(work.step) && !isUnlanded(work));
  await dropKept(project, landed);
  const runs = namesIn(runsDir).filter((id) => steps.has(jobOfRun(id)));
  const paths = [
    ...runs.map((id) => runDir(project, id)),
    ...[...steps].flatMap((id) => [gateLogsDir(project, id), stepRecordPath(project, id)]),
  ];
  for (const path of paths) rmSync(path, { recursive: true, force: true });
}

/** What an errand found is in the memory files, so its logs go thirty days after they were written. */
function pruneErrands(project: Project, runs: string[]): void {
  for (const id of runs.filter((run) => isErrandId(jobOfRun(run)))) {
    if (isOld(runDir(project, id)) && !jobOf(currentState(project), jobOfRun(id)))
      rmSync(runDir(project, id), { recursive: true, force: true });
  }
}

const isOld = (path: string): boolean => statSync(path).mtimeMs < Date.now() - KEEP_MS;

const jobOfRun = (id: string): string => unescapeName(id.split('.').slice(0, -2).join('.'));
