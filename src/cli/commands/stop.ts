import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id>',
  summary: "Stop a step's worker and keep its work",
  details: 'The step then waits for you.',
  changes: true,
  examples: ['stop S3'],
};

export const run = orderCommand((step = '') => ({ type: 'stop', step }));
