import { restoreToBranch, restoreWork } from '../../../commands/kept.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<name>',
  summary: 'Make kept work the starting point of its step',
  flags: { '--branch <branch>': 'put it on a new git branch instead' },
  changes: true,
  examples: ['restore S3', 'restore S3 --branch rescued'],
  page: 'undo.md',
  async run({ args: [name], flags: { branch }, io }) {
    const project = await openProject(io.cwd);
    if (branch === undefined) {
      const { notice } = await restoreWork(project, { name });
      io.out(notice);
    } else {
      await restoreToBranch(project, { name, branch });
      io.out(`The branch ${branch} now holds that work.`);
    }
  },
});
