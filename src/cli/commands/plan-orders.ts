import { UsageError } from '../../base/errors.ts';
import { orderCommand } from '../order-command.ts';

export const skip = orderCommand((step = '', words = '') => ({ type: 'set-status', step, status: 'skipped', words }));

export const park = orderCommand((step = '', words = '') => ({ type: 'set-status', step, status: 'parked', words }));

export const reopen = orderCommand((step = '', words = '') => ({ type: 'set-status', step, status: 'open', words }));

export const rewind = orderCommand((step = '', words = '') => ({ type: 'rewind', step, words }));

export const reject = orderCommand((step = '', words = '') => {
  if (!words.trim()) throw new UsageError(`Say why: the reason is what the next worker on ${step} must mend.`);
  return { type: 'reject', step, words };
});

export const decide = orderCommand((title = '', words = '') => ({ type: 'decide', title, words }));
