// Tells of the skills and servers that a change of the manifests has made worth having, once the Human has run `doctor`.
import type { Project } from '../base/project.ts';
import { type Advice, freshAdvice, hasBeenAdvised, maySuggest } from '../capabilities/suggest.ts';
import { changesBetween } from '../lanes/trees.ts';
import { readFiles } from './files.ts';
import { notice, type Task } from './task.ts';

interface Since {
  /** Absent if no earlier commit was looked at. */
  from?: string;
  to: string;
  uncommitted?: string[];
}

/** It never holds the work. */
export async function adviseAgain(task: Task, since: Since): Promise<void> {
  const advice = await adviceOn(task.project, since).catch(() => []);
  for (const { text } of advice) notice(task, `${text} Nothing was installed.`);
}

async function adviceOn(project: Project, { from, to, uncommitted = [] }: Since): Promise<Advice[]> {
  if (!hasBeenAdvised(project)) return [];
  const changed = from && (await changesBetween(project, from, to)).map(({ path }) => path);
  if (changed && ![...changed, ...uncommitted].some(maySuggest)) return [];
  return freshAdvice(project, readFiles(project).config);
}
