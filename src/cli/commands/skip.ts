import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id> [why...]',
  summary: 'Leave a step out; what depends on it goes on',
  changes: true,
  examples: ['skip S3 "Done by hand"'],
  page: 'undo.md',
};

export const run = orderCommand((step = '', words = '') => ({ type: 'set-status', step, status: 'skipped', words }));
