// Runs that STATE.yaml no longer knows, as when it has been deleted. What they wrote was paid for.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Project, runDir } from '../base/project.ts';
import { readRequest, runFiles, writeJson } from '../harness/run-files.ts';
import type { RunReport } from '../harness/supervise.ts';
import { claimOf } from '../harness/wrapper.ts';
import { Lane } from '../lanes/lane.ts';
import { changesBetween } from '../lanes/trees.ts';
import type { Run } from '../memory/state.ts';
import { keepSnapshot } from './kept.ts';
import { notice } from './task.ts';

const INTERRUPTED: RunReport = { outcome: { kind: 'interrupted' }, usage: {}, ms: 0 };

/** Their processes must have been ended, and no lane used since. */
export async function keepForgottenRuns(project: Project, known: Run[]): Promise<void> {
  const folder = join(project.evidenceDir, 'runs');
  for (const id of existsSync(folder) ? readdirSync(folder) : []) {
    const dir = runDir(project, id);
    if (existsSync(runFiles(dir).report) || known.some((run) => run.id === id)) continue;
    if (claimOf(dir)) {
      // Whether or not its work can be kept now, its lane will hold other work by the next start.
      await keepForgottenRun(project, id).finally(() => writeJson(runFiles(dir).report, INTERRUPTED));
    } else {
      rmSync(dir, { recursive: true, force: true });
    }
  }
}

export async function keepForgottenRun(project: Project, id: string): Promise<void> {
  const request = readRequest(runDir(project, id));
  const step = request?.env.PITWALL_STEP;
  if (!request || !step || request.writes === 'nothing') return;
  const lane = new Lane(project, Number(basename(dirname(request.lane))));
  if (!lane.isWhole) return;
  const [base, tree] = await Promise.all([lane.git(['rev-parse', 'HEAD']), lane.snapshot()]);
  const paths = (await changesBetween(project, base, tree)).map(({ path }) => path);
  if (paths.length === 0) return;
  await keepSnapshot(project, { id: step, base }, id, tree, paths);
  notice({ project, step }, `STATE.yaml no longer knows the run ${id}. Its work is kept; \`pitwall kept\` lists it.`);
}
