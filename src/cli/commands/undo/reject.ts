import { rejectStep } from '../../../commands/steps.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<id> <why...>',
  summary: 'Reopen a landed step with your reason as a finding',
  changes: true,
  examples: ['reject S3 "Negative totals are accepted"'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await rejectStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});
