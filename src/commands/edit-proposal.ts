import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../base/errors.ts';
import { readUserFile } from '../base/files/files.ts';
import { makeEvidenceDir, type Project } from '../base/project.ts';
import { digestOf } from '../base/record.ts';
import { giveOrder } from '../client/engine.ts';
import { runEditor } from '../exec/editor.ts';
import { askGit } from '../lanes/git/git.ts';
import { editableOf } from '../policy/questions/options.ts';
import type { Question } from '../policy/questions/table.ts';
import { currentState } from '../project/files.ts';

/** `edit` gives the editor's exit status. An edit that is refused is there again the next time. */
export async function editProposal(
  project: Project,
  question: Question,
  edit = (file: string) => editAsGitWould(project, file),
): Promise<string> {
  const before = editableOf(currentState(project), question) ?? '';
  const file = join(project.evidenceDir, `proposal-${digestOf(before)}.md`);
  makeEvidenceDir(project);
  if (!existsSync(file)) writeFileSync(file, `${before}\n`);
  try {
    const status = await edit(file);
    if (status !== 0) throw new Error(`The editor ended with status ${status}, so the proposal is as it was.`);
    const reply = await giveOrder(project, { type: 'amend', id: question.id, words: readUserFile(file) ?? '' });
    rmSync(file, { force: true });
    return reply.text;
  } catch (error) {
    throw new UsageError(`${messageOf(error)}\nYour edit is kept in ${file}, and opens again when you edit.`);
  }
}

async function editAsGitWould(project: Project, file: string): Promise<number> {
  const editor = (await askGit(project.root, ['var', 'GIT_EDITOR'])) ?? 'vi';
  return runEditor(editor, [file]);
}
