// Changes to the plan and the decisions for which no model is asked.

import { resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { readUserFile } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import type { Imported, ImportRequest } from '../import/import-plan.ts';
import { findEditable } from '../policy/questions/options.ts';
import { currentState, readFiles } from '../project/files.ts';
import { type Receipt, requireHuman, submit } from './order.ts';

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

/** A path as the Human typed it, and the folder that they typed it in. */
export interface TypedPath {
  cwd: string;
  path: string;
}

export function addCard(project: Project, { text, target, gate, after, role, profile }: NewCard): Promise<Receipt> {
  const fields = { target, gate, after, role, profile: profile?.toLowerCase() };
  return submit(project, 'add', { type: 'add', words: text, ...fields });
}

export const recordDecision = (project: Project, { title, text = '' }: { title: string; text?: string }) =>
  submit(project, 'decide', { type: 'decide', title, words: text });

export async function importCards(project: Project, request: ImportRequest): Promise<Imported> {
  if (!request.dryRun) requireHuman('import');
  const { importPlan } = await import('../import/import-plan.ts');
  return importPlan(project, readFiles(project).config, request);
}

/** With no question named, it is the only one that has a proposal. */
export async function replaceProposal(
  project: Project,
  input: { question?: string; file: TypedPath },
): Promise<Receipt> {
  requireHuman('proposal');
  const { id } = findEditable(currentState(project), input.question);
  return submit(project, 'proposal', { type: 'amend', id, words: readTyped(input.file) });
}

export function readTyped({ cwd, path }: TypedPath): string {
  const text = readUserFile(resolve(cwd, path));
  if (text === undefined) throw new UsageError(`${path} does not exist.`);
  return text;
}
