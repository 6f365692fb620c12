// Runs that STATE.yaml no longer knows, as when it has been deleted. What they wrote was paid for.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeJson } from '../../base/files/evidence-files.ts';
import { namesIn } from '../../base/files/files.ts';
import { type Project, runDir } from '../../base/project.ts';
import { endRun } from '../../exec/processes.ts';
import { readRequest } from '../../harness/runs/run-files.ts';
import { readClaim } from '../../harness/runs/wrapper.ts';
import { askGit } from '../../lanes/git/git.ts';
import { changesBetween } from '../../lanes/git/trees.ts';
import { takeSnapshot } from '../../lanes/snapshot.ts';
import { liveRuns } from '../../policy/context.ts';
import { currentState } from '../../project/files.ts';
import { laneAt, notice } from '../effects/context.ts';
import { keepSnapshot } from '../kept/kept.ts';

/** Keeps their work before a new job takes their lane. */
export async function keepForgottenRuns(project: Project): Promise<void> {
  const folder = join(project.evidenceDir, 'runs');
  const known = liveRuns(currentState(project)).map(({ id }) => id);
  const forgotten = namesIn(folder).filter(
    (id) => !isAccountedFor(project, id) && !known.includes(id) && readClaim(runDir(project, id)),
  );
  for (const id of forgotten) {
    await endRun(id);
    await keepWork(project, id);
    accountFor(project, id);
  }
}

/** Notes that a run has ended, and that Main has dealt with what it left. */
export const accountFor = (project: Project, id: string): void => writeJson(markOf(project, id), true);

export const isAccountedFor = (project: Project, id: string): boolean => existsSync(markOf(project, id));

const markOf = (project: Project, id: string): string => join(runDir(project, id), 'accounted.json');

async function keepWork(project: Project, id: string): Promise<void> {
  const request = readRequest(runDir(project, id));
  const step = request?.env.PITWALL_STEP;
  if (!request || !step || request.writes === 'nothing') return;
  const lane = laneAt(project, request.lane);
  const base = lane.hasFiles && (lane.notes.base ?? (await askGit(lane.dir, ['rev-parse', 'HEAD'])));
  if (!base) return;
  const tree = await takeSnapshot(lane);
  const paths = (await changesBetween(project, base, tree)).map(({ path }) => path);
  if (paths.length === 0) return;
  await keepSnapshot(project, { step, attempt: { base } }, { run: id, tree, setAside: paths });
  notice({ project, step }, `STATE.yaml no longer knows the run ${id}. Its work is kept; \`pitwall kept\` lists it.`);
}
