import { UsageError } from '../../base/errors.ts';
import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<id> <why...>',
  summary: 'Reopen a landed step with your reason as a finding',
  changes: true,
  examples: ['reject S3 "Negative totals are accepted"'],
  page: 'undo.md',
};

export const run = orderCommand((step = '', words = '') => {
  if (!words.trim()) throw new UsageError(`Say why: the reason is what the next worker on ${step} must mend.`);
  return { type: 'reject', step, words };
});
