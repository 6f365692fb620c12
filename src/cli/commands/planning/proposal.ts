import { UsageError } from '../../../base/errors.ts';
import { replaceProposal } from '../../../commands/planning.ts';
import { editProposal } from '../../../engine/edit-proposal.ts';
import { currentState } from '../../../engine/files.ts';
import { openProject } from '../../../engine/project.ts';
import { editableOf, findEditable } from '../../../policy/errands/documents.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '[question]',
  summary: 'Print or edit the cards, decisions or notes that wait for your yes',
  flags: { '--edit': 'open them in your editor', '--file <path>': 'replace them with this file' },
  changes: ({ flags }) => Boolean(flags.edit || flags.file),
  examples: ['proposal', 'proposal Q3 --edit'],
  page: 'planning.md',
  async run({ args: [name], flags, io }) {
    const project = await openProject(io.cwd);
    if (flags.file !== undefined) {
      const { notice } = await replaceProposal(project, { question: name, file: { cwd: io.cwd, path: flags.file } });
      io.out(notice);
      return;
    }
    const state = currentState(project);
    const question = findEditable(state, name);
    if (!flags.edit) io.out(editableOf(state, question) ?? '');
    else if (io.standalone) io.out(await editProposal(project, question));
    else throw new UsageError('Edit it from its question, or in a terminal of its own.');
  },
});
