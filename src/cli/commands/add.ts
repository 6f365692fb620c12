import { EXIT } from '../../base/errors.ts';
import { giveOrder } from '../../engine/client.ts';
import { openProject } from '../../engine/project.ts';
import { type About, type Command, textFlag } from '../command.ts';

export const about: About = {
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
};

export const run: Command = async ({ args: [words = ''], flags, io }) => {
  const [role, profile, target, gate, after] = [flags.role, flags.profile, flags.target, flags.gate, flags.after].map(
    textFlag,
  );
  const order = { type: 'add', words, role, profile: profile?.toLowerCase(), target, gate, after } as const;
  io.out((await giveOrder(await openProject(io.cwd), order)).text);
  return EXIT.done;
};
