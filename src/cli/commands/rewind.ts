import type { About, Command } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id> [why...]',
  summary: "Take back a step's code by a new commit, and reopen it",
  details: "The project's gates are run on the result first.",
  flags: { '--yes': 'commit it even if a gate is red' },
  changes: true,
  examples: ['rewind S3 "The wrong approach"'],
  page: 'undo.md',
};

export const run: Command = (invocation) =>
  orderCommand((step = '', words = '') => ({ type: 'rewind', step, words, yes: Boolean(invocation.flags.yes) }))(
    invocation,
  );
