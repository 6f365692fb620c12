import { reopenStep } from '../../../commands/steps.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<id> [why...]',
  summary: 'Open a finished, skipped or parked step again',
  changes: true,
  examples: ['reopen S3'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await reopenStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});
