import { EXIT } from '../../base/errors.ts';
import { giveOrder } from '../../engine/client.ts';
import { openTrusted } from '../../engine/trust.ts';
import type { About, Command } from '../command.ts';

export const about: About = {
  usage: '<id> [why...]',
  summary: "Take back a step's code by a new commit, and reopen it",
  details: "The project's gates are run on the result first.",
  flags: { '--yes': 'commit it even if a gate is red' },
  changes: true,
  examples: ['rewind S3 "The wrong approach"'],
  page: 'undo.md',
};

export const run: Command = async ({ args: [step = '', words = ''], flags, io }) => {
  io.out((await giveOrder(await openTrusted(io.cwd), { type: 'rewind', step, words, yes: Boolean(flags.yes) })).text);
  return EXIT.done;
};
