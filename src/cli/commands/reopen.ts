import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id> [why...]',
  summary: 'Open a finished, skipped or parked step again',
  changes: true,
  examples: ['reopen S3'],
  page: 'undo.md',
};

export const run = orderCommand((step = '', words = '') => ({ type: 'set-status', step, status: 'open', words }));
