// Changes to the plan and the decisions for which no model is asked.

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digestOf } from '../base/data.ts';
import { messageOf, UsageError } from '../base/errors.ts';
import { readUserFile } from '../base/files/files.ts';
import { makeEvidenceDir, type Project } from '../base/project.ts';
import { giveOrder } from '../client/engine.ts';
import { runEditor } from '../exec/editor.ts';
import type { Imported, ImportRequest } from '../import/import-plan.ts';
import { askGit } from '../lanes/git/git.ts';
import { usedIds } from '../policy/entries.ts';
import { editableOf, findEditable } from '../policy/questions/options.ts';
import type { Question } from '../policy/questions/table.ts';
import { currentState, readFiles } from '../project/files.ts';
import { type Receipt, requireUser, submit } from './order.ts';

interface NewCard {
  text: string;
  /** Paths, with commas between. */
  target?: string;
  gate?: string;
  /** IDs, or "none". */
  after?: string;
  role?: string;
  profile?: string;
}

/** A path as the user typed it, and the folder that they typed it in. */
export interface TypedPath {
  cwd: string;
  path: string;
}

export const addCard = (project: Project, { text, profile, ...fields }: NewCard): Promise<Receipt> =>
  submit(project, 'add', { type: 'add', words: text, ...fields, profile: profile?.toLowerCase() });

export const recordDecision = (project: Project, { title, text = '' }: { title: string; text?: string }) =>
  submit(project, 'decide', { type: 'decide', title, words: text });

export async function importCards(project: Project, request: ImportRequest): Promise<Imported> {
  if (!request.dryRun) requireUser('import');
  const { importPlan } = await import('../import/import-plan.ts');
  const files = readFiles(project);
  return importPlan(project, files.config, request, usedIds(files));
}

/** With no question named, it is the only one that has a proposal. */
export async function replaceProposal(project: Project, input: { question?: string; file: TypedPath }) {
  requireUser('proposal');
  const { id } = findEditable(currentState(project), input.question);
  return amendProposal(project, { question: id, text: readTyped(input.file) });
}

export const amendProposal = (project: Project, { question, text }: { question: string; text: string }) =>
  submit(project, 'proposal', { type: 'amend', id: question, words: text });

export function readTyped({ cwd, path }: TypedPath): string {
  const text = path === '-' ? readFileSync(0, 'utf8') : readUserFile(resolve(cwd, path));
  if (text === undefined) throw new UsageError(`${path} does not exist.`);
  return text;
}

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
