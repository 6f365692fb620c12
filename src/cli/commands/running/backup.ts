import { UsageError } from '../../../base/errors.ts';
import { setBackup } from '../../../commands/models.ts';
import { openProject } from '../../../engine/project.ts';
import { BACKUP_USES } from '../../../policy/order.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<role> <on|off|always|never> [why...]',
  summary: 'Switch a role to its backup and back, or give and revoke a standing yes to it',
  changes: true,
  examples: ['backup coder on', 'backup coder always "Both are paid for"'],
  page: 'models.md#backups',
  async run({ args: [role, typed, why], io }) {
    const use = BACKUP_USES.find((each) => each === typed);
    if (!use) throw new UsageError(`"${typed}" is no way to use a backup. Choose one of: ${BACKUP_USES.join(', ')}.`);
    const { notice } = await setBackup(await openProject(io.cwd), { role, use, why });
    io.out(notice);
  },
});
