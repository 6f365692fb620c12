import { UsageError } from '../../base/errors.ts';
import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id> <text...>',
  summary: "Send a note to a step's workers",
  details: 'The running worker gets it if its harness can be steered, and every later one does.',
  changes: true,
  examples: ['note S3 "Use the parser in src/money.ts"'],
};

export const run = orderCommand((step = '', words = '') => {
  if (!words.trim()) throw new UsageError('The note is empty.');
  return { type: 'note', step, words };
});
