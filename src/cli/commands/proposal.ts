import { resolve } from 'node:path';
import { EXIT, UsageError } from '../../base/errors.ts';
import { readUserFile } from '../../base/files.ts';
import { giveOrder } from '../../engine/client.ts';
import { editProposal } from '../../engine/edit-proposal.ts';
import { currentState } from '../../engine/files.ts';
import { openProject } from '../../engine/project.ts';
import { editableOf, findEditable } from '../../policy/errands/documents.ts';
import { type About, type Command, textFlag } from '../command.ts';

export const about: About = {
  usage: '[question]',
  summary: 'Print or edit the cards, decisions or notes that wait for your yes',
  flags: { '--edit': 'open them in your editor', '--file <path>': 'replace them with this file' },
  changes: ({ flags }) => Boolean(flags.edit || flags.file),
  examples: ['proposal', 'proposal Q3 --edit'],
  page: 'planning.md',
};

export const run: Command = async ({ args: [name], flags, io }) => {
  const project = await openProject(io.cwd);
  const state = currentState(project);
  const question = findEditable(state, name);
  const file = textFlag(flags.file);
  if (file !== undefined) {
    const words = readUserFile(resolve(io.cwd, file));
    if (words === undefined) throw new UsageError(`${file} does not exist.`);
    io.out((await giveOrder(project, { type: 'amend', id: question.id, words })).text);
  } else if (!flags.edit) io.out(editableOf(state, question) ?? '');
  else if (io.standalone) io.out(await editProposal(project, question));
  else throw new UsageError('Edit it from its question, or in a terminal of its own.');
  return EXIT.done;
};
