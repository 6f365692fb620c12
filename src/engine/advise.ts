import { freshAdvice } from '../capabilities/suggest.ts';
import { readFiles } from './files.ts';
import { notice, type Task } from './task.ts';

/** Tells of the skills and servers that a change of the manifests has made worth having. It never holds the work. */
export async function adviseAgain(task: Task): Promise<void> {
  const advice = await freshAdvice(task.project, readFiles(task.project).config).catch(() => []);
  for (const { text } of advice) notice(task, `${text} Nothing was installed.`);
}
