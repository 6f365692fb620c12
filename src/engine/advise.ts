// Tells of the skills and servers that a change of the manifests has made worth having, once the user has run `doctor`.
import type { Project } from '../base/project.ts';
import { type Advice, freshAdvice, hasBeenAdvised, maySuggest } from '../capabilities/suggest.ts';
import { changesBetween } from '../lanes/git/trees.ts';
import { readFiles } from '../project/files.ts';
import { type EffectContext, notice } from './effects/context.ts';

/** Looks at what `tip` and the uncommitted paths have brought since the last landing. It never holds the work. */
export async function adviseAgain(task: EffectContext, tip: string, uncommitted: string[] = []): Promise<void> {
  const advice = await adviceOn(task.project, tip, uncommitted).catch(() => []);
  for (const { text } of advice) notice(task, `${text} Nothing was installed.`);
}

async function adviceOn(project: Project, tip: string, uncommitted: string[]): Promise<Advice[]> {
  if (!hasBeenAdvised(project)) return [];
  const { state, config } = readFiles(project);
  // Git may have lost that landing.
  const changes = state.landed && (await changesBetween(project, state.landed, tip).catch(() => undefined));
  if (changes && ![...changes.map(({ path }) => path), ...uncommitted].some(maySuggest)) return [];
  return freshAdvice(project, config);
}
