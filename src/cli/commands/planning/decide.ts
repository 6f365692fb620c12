import { recordDecision } from '../../../commands/planning.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<title> [text...]',
  summary: 'Record a decision that every worker is held to',
  changes: true,
  examples: ['decide "Prices are integer cents" "Floating point loses cents in sums."'],
  page: 'memory.md',
  async run({ args: [title, text], io }) {
    const { notice } = await recordDecision(await openProject(io.cwd), { title, text });
    io.out(notice);
  },
});
