import { UsageError } from '../../base/errors.ts';
import { BACKUP_USES } from '../../policy/order.ts';
import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<role> <on|off|always|never> [why...]',
  summary: 'Switch a role to its backup and back, or give and revoke a standing yes to it',
  changes: true,
  examples: ['backup coder on', 'backup coder always "Both are paid for"'],
  page: 'models.md#backups',
};

export const run = orderCommand((role = '', typed = '', words = '') => {
  const use = BACKUP_USES.find((each) => each === typed);
  if (!use) throw new UsageError(`"${typed}" is no way to use a backup. Choose one of: ${BACKUP_USES.join(', ')}.`);
  return { type: 'backup', role, use, words };
});
