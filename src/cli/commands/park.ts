import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id> [why...]',
  summary: 'Put a step off; what depends on it waits',
  changes: true,
  examples: ['park S3 "Waits for the API key"'],
  page: 'undo.md',
};

export const run = orderCommand((step = '', words = '') => ({ type: 'set-status', step, status: 'parked', words }));
