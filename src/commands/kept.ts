// Work that is kept but has not landed.

import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { isStranded, isUnlanded, keptName } from '../engine/kept/kept.ts';
import { makeBranch } from '../lanes/git/repository.ts';
import { type KeptWork, listKept } from '../lanes/refs/refs.ts';
import { cardOf } from '../policy/context.ts';
import { readFiles } from '../project/files.ts';
import { type Receipt, requireUser, submit } from './order.ts';

const SHORTEST_HASH = 7;

/** For a step, all that is kept of it. */
export async function findKeptWork(project: Project, { step }: { step?: string }): Promise<KeptWork[]> {
  const { plan } = readFiles(project);
  const all = await listKept(project);
  if (step) return all.filter((work) => work.step.toLowerCase() === step.toLowerCase());
  return all.filter((work) => cardOf(plan, work.step)?.status !== 'done' || isUnlanded(work));
}

export async function restoreWork(project: Project, { name }: { name: string }): Promise<Receipt> {
  requireUser('restore');
  const work = await workCalled(project, name);
  if (isStranded(work))
    throw new UsageError(`${name} was on a branch, tag or stash, and is no step's work. Add \`--branch NAME\`.`);
  return submit(project, 'restore', { type: 'restore', step: work.step, commit: work.commit });
}

export async function restoreToBranch(project: Project, input: { name: string; branch: string }): Promise<void> {
  requireUser('restore');
  const { commit } = await workCalled(project, input.name);
  await makeBranch(project, input.branch, commit);
}

async function workCalled(project: Project, name: string): Promise<KeptWork> {
  const all = await listKept(project);
  const isCommit = ({ commit }: KeptWork) => name.length >= SHORTEST_HASH && commit.startsWith(name);
  const work = all.find((each) => keptName(each) === name || isCommit(each));
  if (!work) throw new UsageError(`No kept work is called "${name}". \`pitwall kept\` lists it.`);
  return work;
}
