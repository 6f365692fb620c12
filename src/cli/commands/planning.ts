// The commands that change the plan, or the course of one step.

import { existsSync } from 'node:fs';
import { UsageError } from '../../base/errors.ts';
import { oneLine, shortHash } from '../../base/text.ts';
import { findKeptWork, restoreToBranch, restoreWork } from '../../commands/kept.ts';
import { requireUser } from '../../commands/order.ts';
import { importPage } from '../../commands/pages/import.ts';
import { localTime, textTable } from '../../commands/pages/layout.ts';
import { addCard, editProposal, importCards, recordDecision, replaceProposal } from '../../commands/planning.ts';
import { DIRECTIONS, describeLanes, dropProposed, moveStep, setLanes } from '../../commands/shaping.ts';
import { parkStep, rejectStep, reopenStep, rewindStep, sendNote, skipStep, stopStep } from '../../commands/steps.ts';
import { keptName } from '../../engine/kept/kept.ts';
import { GROUPINGS } from '../../import/format.ts';
import { FORMAT_NAMES } from '../../import/reading.ts';
import { setAsideDir } from '../../lanes/ignored.ts';
import type { KeptWork } from '../../lanes/refs/refs.ts';
import { cardFacts } from '../../memory/cards/card-facts.ts';
import { readCards } from '../../policy/errands/proposal.ts';
import { editableOf, findEditable } from '../../policy/questions/options.ts';
import { currentState, readFiles } from '../../project/files.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand } from '../command.ts';

export const proposalCommand = defineCommand({
  usage: '[question]',
  summary: 'Print or edit the cards, decisions or notes that wait for your yes',
  flags: {
    '--list': 'print one line for each card',
    '--drop <cards>': 'take these cards out, with commas between',
    '--edit': 'open them in your editor',
    '--file <path>': 'replace them with this file',
  },
  examples: ['proposal', 'proposal --drop S4,S7', 'proposal Q3 --edit'],
  page: 'planning.md',
  async run({ args: [name], flags, io }) {
    if (Object.values(flags).filter((value) => value !== undefined).length > 1)
      throw new UsageError('Give one of --list, --drop, --edit and --file.');
    if (flags.edit) requireUser('proposal');
    if (flags.file === '-' && !io.standalone) throw new UsageError('The dashboard has no stdin to read. Name a file.');
    const project = await openProject(io.cwd);
    if (flags.drop !== undefined)
      return dropProposed(project, { question: name, cards: flags.drop.match(/[^\s,]+/g) ?? [] });
    if (flags.file !== undefined)
      return replaceProposal(project, { question: name, file: { cwd: io.cwd, path: flags.file } });
    const state = currentState(project);
    const question = findEditable(state, name);
    if (flags.list) {
      if (question.kind !== 'plan') throw new UsageError(`${question.id} proposes no cards.`);
      const { cards } = readCards(readFiles(project).plan, editableOf(state, question) ?? '');
      return textTable(cards.map((card) => [card.id, oneLine(card.title, 60), cardFacts(card)]));
    }
    if (!flags.edit) return editableOf(state, question) ?? '';
    if (io.standalone) return editProposal(project, question);
    throw new UsageError('Edit it from its question, or in a terminal of its own.');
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
  run: async ({ args: [text], flags, io }) => addCard(await openProject(io.cwd), { text, ...flags }),
});

export const moveCommand = defineCommand({
  usage: '<id> <up|down|before|after> [other]',
  summary: 'Move a card in the plan',
  details: 'Of the cards that are ready, the first is built first. Each still waits for what it did.',
  flags: { '--unlink': 'a card stops waiting for those that it now comes before' },
  examples: ['move S5 up', 'move S5 before S3 --unlink'],
  page: 'planning.md#moving-a-card',
  async run({ args: [step, typed, other], flags, io }) {
    const to = DIRECTIONS.find((each) => each === typed.toLowerCase());
    if (!to) throw new UsageError(`"${oneLine(typed, 40)}" is no direction. Choose one of: ${DIRECTIONS.join(', ')}.`);
    return moveStep(await openProject(io.cwd), { step, to, other, ...flags });
  },
});

export const lanesCommand = defineCommand({
  usage: '[count]',
  summary: 'Show or set how many steps are worked on at once',
  examples: ['lanes', 'lanes 3'],
  page: 'lanes.md',
  async run({ args: [count], io }) {
    const project = await openProject(io.cwd);
    return count === undefined ? describeLanes(readFiles(project).config.lanes) : setLanes(project, { count });
  },
});

export const importCommand = defineCommand({
  usage: '<path>',
  summary: "Add cards from another tool's plan or a checklist",
  flags: {
    '--tag <tag>': "which of Task Master's tags to read",
    '--by <grouping>': 'section or box: which part of a checklist makes a card',
    '--format <format>': FORMAT_NAMES.join(', '),
    '--dry-run': 'show what would be added, and write nothing',
  },
  choices: { format: FORMAT_NAMES, grouping: GROUPINGS },
  examples: ['import specs/001-bookmarks/tasks.md --dry-run', 'import TODO.md --by section'],
  page: 'importing.md',
  async run({ args: [path], flags, io }) {
    const request = { cwd: io.cwd, path, ...flags };
    return importPage(await importCards(await openProject(io.cwd), request), request);
  },
});

export const decideCommand = defineCommand({
  usage: '<title> [text...]',
  summary: 'Record a decision that every worker is held to',
  examples: ['decide "Prices are integer cents" "Floating point loses cents in sums."'],
  page: 'memory.md',
  run: async ({ args: [title, text], io }) => recordDecision(await openProject(io.cwd), { title, text }),
});

export const noteCommand = defineCommand({
  usage: '<id> <text...>',
  summary: "Write a note into a step's card",
  details: 'A builder gets it first, at once if its harness can be steered, and a judge checks that it was heeded.',
  examples: ['note S3 "Use the parser in src/money.ts"'],
  run: async ({ args: [step, text], io }) => sendNote(await openProject(io.cwd), { step, text }),
});

export const stopCommand = defineCommand({
  usage: '<id>',
  summary: "Stop a step's worker and keep its work",
  details: 'The step then waits for you.',
  examples: ['stop S3'],
  run: async ({ args: [step], io }) => stopStep(await openProject(io.cwd), { step }),
});

export const skipCommand = defineCommand({
  usage: '<id> [why...]',
  summary: 'Leave a step out; what depends on it goes on',
  examples: ['skip S3 "Done by hand"'],
  page: 'review.md#undo',
  run: async ({ args: [step, why], io }) => skipStep(await openProject(io.cwd), { step, why }),
});

export const parkCommand = defineCommand({
  usage: '<id> [why...]',
  summary: 'Put a step off; what depends on it waits',
  examples: ['park S3 "Waits for the API key"'],
  page: 'review.md#undo',
  run: async ({ args: [step, why], io }) => parkStep(await openProject(io.cwd), { step, why }),
});

export const reopenCommand = defineCommand({
  usage: '<id> [why...]',
  summary: 'Open a finished, skipped or parked step again',
  examples: ['reopen S3'],
  page: 'review.md#undo',
  run: async ({ args: [step, why], io }) => reopenStep(await openProject(io.cwd), { step, why }),
});

export const rejectCommand = defineCommand({
  usage: '<id> <why...>',
  summary: 'Reopen a landed step with your reason as a finding',
  examples: ['reject S3 "Negative totals are accepted"'],
  page: 'review.md#undo',
  run: async ({ args: [step, why], io }) => rejectStep(await openProject(io.cwd), { step, why }),
});

export const rewindCommand = defineCommand({
  usage: '<id> [why...]',
  summary: "Take back a step's code by a new commit, and reopen it",
  details: "The project's gates are run on the result first.",
  flags: { '--yes': 'commit it even if a gate is red, or the commits may be of an earlier plan' },
  examples: ['rewind S3 "The wrong approach"'],
  page: 'review.md#undo',
  run: async ({ args: [step, why], flags, io }) =>
    rewindStep(await openProject(io.cwd), { step, why, evenIfRed: flags.yes }),
});

export const keptCommand = defineCommand({
  usage: '[id]',
  summary: 'List the work that is kept but has not landed',
  examples: ['kept', 'kept S3'],
  page: 'review.md#undo',
  async run({ args: [id], io }) {
    const project = await openProject(io.cwd);
    const all = await findKeptWork(project, { step: id });
    const time = (at: KeptWork['at']) => localTime(at).slice(0, 16);
    const rows = all.map((work) => [keptName(work), shortHash(work.commit), time(work.at), oneLine(work.subject, 200)]);
    if (rows.length === 0) io.out(`No ${id ? `work on ${id}` : 'unlanded work'} is kept.`);
    else io.out(`${textTable(rows)}\n\n\`git show COMMIT\` shows one, and \`pitwall restore NAME\` brings it back.`);
    if (existsSync(setAsideDir(project))) io.out(`Ignored files that workers added are in ${setAsideDir(project)}.`);
  },
});

export const restoreCommand = defineCommand({
  usage: '<name>',
  summary: 'Make kept work the starting point of its step',
  flags: { '--branch <branch>': 'put it on a new git branch instead' },
  examples: ['restore S3', 'restore S3 --branch rescued'],
  page: 'review.md#undo',
  async run({ args: [name], flags: { branch }, io }) {
    const project = await openProject(io.cwd);
    if (branch === undefined) return restoreWork(project, { name });
    await restoreToBranch(project, { name, branch });
    return `The branch ${branch} now holds that work.`;
  },
});
