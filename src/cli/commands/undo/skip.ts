import { skipStep } from '../../../commands/steps.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<id> [why...]',
  summary: 'Leave a step out; what depends on it goes on',
  changes: true,
  examples: ['skip S3 "Done by hand"'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await skipStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});
