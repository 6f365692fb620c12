import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id> [why...]',
  summary: "Take back a step's code by a new commit, and reopen it",
  changes: true,
  examples: ['rewind S3 "The wrong approach"'],
  page: 'undo.md',
};

export const run = orderCommand((step = '', words = '') => ({ type: 'rewind', step, words }));
