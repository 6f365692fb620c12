import { UsageError } from '../../base/errors.ts';
import { BACKUP_USES } from '../../policy/order.ts';
import { orderCommand } from '../order-command.ts';

export const stop = orderCommand((step = '') => ({ type: 'stop', step }));

export const note = orderCommand((step = '', words = '') => {
  if (!words.trim()) throw new UsageError('The note is empty.');
  return { type: 'note', step, words };
});

export const backup = orderCommand((role = '', typed = '', words = '') => {
  const use = BACKUP_USES.find((each) => each === typed);
  if (!use) throw new UsageError(`"${typed}" is no way to use a backup. Choose one of: ${BACKUP_USES.join(', ')}.`);
  return { type: 'backup', role, use, words };
});
