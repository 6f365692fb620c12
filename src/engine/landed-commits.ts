import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { FileError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { commitsOfStep } from '../lanes/history.ts';
import { isAncestor } from '../lanes/repository.ts';
import { readFromTree } from '../lanes/trees.ts';
import { stepsPath } from '../memory/paths.ts';
import type { Card } from '../memory/plan.ts';
import { parsePlan } from '../memory/steps.ts';
import { cardOf } from '../policy/files.ts';
import { readStepRecord } from './step-record.ts';

/** The commits of a branch that landed a card since it was last rewound, newest first. */
export async function landedCommits(project: Project, card: Card, tip: string): Promise<string[]> {
  const commits: string[] = [];
  // An earlier plan may have used the same ID, and the Human may have renamed this card since it landed.
  const titles = [card.title];
  for (const commit of await commitsOfStep(project, card.id, [tip])) {
    const title = (await titleAt(project, commit, card.id)) ?? card.title;
    if (commits.length === 0 && card.status === 'done') titles.push(title);
    if (!titles.includes(title)) break;
    commits.push(commit);
  }
  // A message that the Human wrote may have no trailer.
  const last = readStepRecord(project, card.id);
  const unmarked = last?.job.message.byHuman && !commits.includes(last.commit);
  return unmarked && (await isAncestor(project, last.commit, tip)) ? [last.commit, ...commits] : commits;
}

/** Nothing if the commit has no plan that can be read. */
async function titleAt(project: Project, commit: string, id: string): Promise<string | undefined> {
  const path = relative(project.dir, realpathSync(stepsPath(project)));
  try {
    return cardOf(parsePlan((await readFromTree(project, commit, [path])).get(path) ?? '', path), id)?.title;
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}
