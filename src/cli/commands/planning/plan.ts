import { plan } from '../../../commands/errands.ts';
import { openProject } from '../../../engine/project.ts';
import { DETACH, defineCommand } from '../../command.ts';
import { withErrand } from '../../following/errand.ts';

export const command = defineCommand({
  usage: '[goal...]',
  summary: 'Have the Architect question you and propose cards',
  details: 'Alone, it goes on with the plan under way.',
  flags: { '--file <path>': 'read the goal from a file', ...DETACH },
  changes: true,
  examples: ['plan "A CLI that totals a shopping cart"', 'plan --file spec.md'],
  page: 'planning.md',
  async run({ args: [goal], flags, io }) {
    const project = await openProject(io.cwd);
    const file = flags.file === undefined ? undefined : { cwd: io.cwd, path: flags.file };
    return withErrand(project, { io, detach: flags.detach }, (observer, attend) =>
      plan(project, { goal, file }, observer).then(attend),
    );
  },
});
