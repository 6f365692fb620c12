import { UsageError } from '../../base/errors.ts';
import { editProposal } from '../../commands/edit-proposal.ts';
import { requireHuman } from '../../commands/order.ts';
import { importPage } from '../../commands/pages/import.ts';
import { addCard, importCards, recordDecision, replaceProposal } from '../../commands/planning.ts';
import { FORMAT_NAMES } from '../../import/source.ts';
import { editableOf, findEditable } from '../../policy/questions/options.ts';
import { currentState } from '../../project/files.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand } from '../command.ts';

export const proposalCommand = defineCommand({
  usage: '[question]',
  summary: 'Print or edit the cards, decisions or notes that wait for your yes',
  flags: { '--edit': 'open them in your editor', '--file <path>': 'replace them with this file' },
  examples: ['proposal', 'proposal Q3 --edit'],
  page: 'planning.md',
  async run({ args: [name], flags, io }) {
    if (flags.edit) requireHuman('proposal');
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

export const addCommand = defineCommand({
  usage: '<text...>',
  summary: 'Add one card in your own words',
  details: 'No model is asked.',
  flags: {
    '--target <paths>': 'what it may change, with commas between',
    '--gate <command>': 'a command that must pass',
    '--after <ids>': 'what it depends on, or none; by default the last open card',
    '--role <role>': 'the specialist whose card it is',
    '--profile <profile>': 'its order of work',
  },
  examples: ['add "Show the total" --target src/cart.ts --gate "npm test -- cart"'],
  page: 'planning.md',
  async run({ args: [text], flags, io }) {
    const { notice } = await addCard(await openProject(io.cwd), { text, ...flags });
    io.out(notice);
  },
});

export const importCommand = defineCommand({
  usage: '<path>',
  summary: "Add cards from another tool's plan or a checklist",
  flags: {
    '--tag <tag>': "which of Task Master's tags to read",
    '--by <section>': 'make a card of each section of a checklist, not of each box',
    '--format <format>': FORMAT_NAMES.join(', '),
    '--dry-run': 'show what would be added, and write nothing',
  },
  choices: { format: FORMAT_NAMES, section: ['section'] },
  examples: ['import specs/001-bookmarks/tasks.md --dry-run', 'import TODO.md --by section'],
  page: 'importing.md',
  async run({ args: [path], flags, io }) {
    const request = { cwd: io.cwd, path, ...flags };
    const imported = await importCards(await openProject(io.cwd), request);
    io.out(importPage(imported, request));
  },
});

export const decideCommand = defineCommand({
  usage: '<title> [text...]',
  summary: 'Record a decision that every worker is held to',
  examples: ['decide "Prices are integer cents" "Floating point loses cents in sums."'],
  page: 'memory.md',
  async run({ args: [title, text], io }) {
    const { notice } = await recordDecision(await openProject(io.cwd), { title, text });
    io.out(notice);
  },
});
