// What components give to `useResource`.
import { messageOf } from '../../base/errors.ts';
import type { FilePatch } from '../../base/patch.ts';
import { type Project, runDir } from '../../base/project.ts';
import { readAssignment } from '../../harness/runs/run-folder.ts';
import { type CodeChange, landedChange, readChange } from '../../history/changes.ts';
import { commitOfStep } from '../../lanes/git/history.ts';

export { listModels } from '../../harness/model-list.ts';
export { checkSlot } from '../../harness/readiness.ts';
export { commitOfStep };

export const assignmentOf = (project: Project, run: string): string =>
  readAssignment(runDir(project, run)) ?? 'The assignment has been pruned.';

export type ChangedFile = { change: CodeChange } & ({ file: FilePatch } | { error: string });

/** `landed` names a finished step whose commit no record tells, so that git must be asked. */
export async function readChanges(project: Project, changes: CodeChange[], landed?: string): Promise<ChangedFile[]> {
  const commit = landed && (await commitOfStep(project, landed));
  const read = (change: CodeChange): Promise<ChangedFile[]> =>
    readChange(project, change).then(
      (files) => files.map((file) => ({ change, file })),
      (error) => [{ change, error: messageOf(error) }],
    );
  const all = commit ? [landedChange(commit), ...changes] : changes;
  return (await Promise.all(all.map(read))).flat();
}
