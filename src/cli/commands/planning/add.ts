import { addCard } from '../../../commands/planning.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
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
  changes: true,
  examples: ['add "Show the total" --target src/cart.ts --gate "npm test -- cart"'],
  page: 'planning.md',
  async run({ args: [text], flags, io }) {
    const { notice } = await addCard(await openProject(io.cwd), { text, ...flags });
    io.out(notice);
  },
});
