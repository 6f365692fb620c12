// Work that holds a secret. A mirror pushes every ref under `refs/`, so those get a copy without it, and the work itself
// is kept by a log outside them, which `git gc` respects and no push or fetch takes along.
import type { Project } from '../../base/project.ts';
import { git } from '../git/git.ts';
import { resolveCommit } from '../git/repository.ts';
import { updateRefs } from './update-refs.ts';

export const EXACT_LOG = 'PITWALL_EXACT_HEAD';
const TRAILER = 'Pitwall-Exact';

/** Gives the message for its copy. */
export async function keepExact(project: Project, commit: string, subject: string): Promise<string> {
  await updateRefs(project, [`update ${EXACT_LOG} ${commit}`], ['--create-reflog']);
  return `${subject} (without its secrets)\n\n${TRAILER}: ${commit}\n`;
}

/** The work that a kept commit is a copy of, if it is one and git still has that. Otherwise the commit itself. */
export async function exactCommit(project: Project, kept: string): Promise<string> {
  const text = await git(project.root, ['cat-file', 'commit', kept]);
  const exact = new RegExp(`^${TRAILER}: ([0-9a-f]+)$`, 'm').exec(text)?.[1];
  return (exact && (await resolveCommit(project, exact))) || kept;
}
