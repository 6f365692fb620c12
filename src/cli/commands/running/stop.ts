import { stopStep } from '../../../commands/steps.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<id>',
  summary: "Stop a step's worker and keep its work",
  details: 'The step then waits for you.',
  changes: true,
  examples: ['stop S3'],
  async run({ args: [step], io }) {
    const { notice } = await stopStep(await openProject(io.cwd), { step });
    io.out(notice);
  },
});
