import { debate } from '../../../commands/errands.ts';
import { openProject } from '../../../engine/project.ts';
import { DETACH, defineCommand } from '../../command.ts';
import { withErrand } from '../../following/errand.ts';

export const command = defineCommand({
  usage: '[hint...]',
  summary: 'Have the Architect propose the topics on which councils meet',
  flags: DETACH,
  changes: true,
  examples: ['debate', 'debate "Think of the saved games"'],
  page: 'teams.md#councils',
  async run({ args: [hint], flags, io }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io, detach: flags.detach }, (observer, attend) =>
      debate(project, { hint }, observer).then(attend),
    );
  },
});
