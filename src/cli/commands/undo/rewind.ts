import { rewindStep } from '../../../commands/steps.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<id> [why...]',
  summary: "Take back a step's code by a new commit, and reopen it",
  details: "The project's gates are run on the result first.",
  flags: { '--yes': 'commit it even if a gate is red' },
  changes: true,
  examples: ['rewind S3 "The wrong approach"'],
  page: 'undo.md',
  async run({ args: [step, why], flags, io }) {
    const { notice } = await rewindStep(await openProject(io.cwd), { step, why, evenIfRed: flags.yes });
    io.out(notice);
  },
});
