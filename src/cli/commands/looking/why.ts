import { explain } from '../../../commands/looking.ts';
import { whyPage } from '../../../commands/pages/why.ts';
import { readFiles } from '../../../engine/files.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '[id]',
  summary: 'Say why the plan, or one step, stands where it does',
  details: 'For a step, it adds the attempts and the evidence.',
  examples: ['why', 'why S3'],
  async run({ args: [step], io }) {
    const project = await openProject(io.cwd);
    const explanation = await explain(project, { step });
    io.out(whyPage(project, readFiles(project).config, explanation));
  },
});
