import { sendNote } from '../../../commands/steps.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<id> <text...>',
  summary: "Send a note to a step's workers",
  details: 'The running worker gets it if its harness can be steered, and every later one does.',
  changes: true,
  examples: ['note S3 "Use the parser in src/money.ts"'],
  async run({ args: [step, text], io }) {
    const { notice } = await sendNote(await openProject(io.cwd), { step, text });
    io.out(notice);
  },
});
