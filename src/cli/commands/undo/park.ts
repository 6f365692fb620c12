import { parkStep } from '../../../commands/steps.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<id> [why...]',
  summary: 'Put a step off; what depends on it waits',
  changes: true,
  examples: ['park S3 "Waits for the API key"'],
  page: 'undo.md',
  async run({ args: [step, why], io }) {
    const { notice } = await parkStep(await openProject(io.cwd), { step, why });
    io.out(notice);
  },
});
