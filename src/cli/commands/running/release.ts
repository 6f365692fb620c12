import { release } from '../../../commands/errands.ts';
import { openProject } from '../../../engine/project.ts';
import { DETACH, defineCommand } from '../../command.ts';
import { withErrand } from '../../following/errand.ts';

export const command = defineCommand({
  usage: '[tag]',
  summary: 'Check the tip, draft the notes and, on your yes, make a local tag',
  flags: { '--audit': 'have Security audit it first', ...DETACH },
  changes: true,
  examples: ['release', 'release v2.0.0 --audit'],
  page: 'releasing.md',
  async run({ args: [tag], flags, io }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io, detach: flags.detach }, (observer, attend) =>
      release(project, { tag, audit: flags.audit }, observer).then(attend),
    );
  },
});
