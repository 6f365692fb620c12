import { existsSync } from 'node:fs';
import { shortHash } from '../../base/format.ts';
import { oneLine } from '../../base/text.ts';
import { findKeptWork, restoreToBranch, restoreWork } from '../../commands/kept.ts';
import { localTime, table } from '../../commands/pages/layout.ts';
import { keptName } from '../../engine/kept/kept.ts';
import { setAsideDir } from '../../lanes/ignored.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand } from '../command.ts';

export const keptCommand = defineCommand({
  usage: '[id]',
  summary: 'List the work that is kept but has not landed',
  examples: ['kept', 'kept S3'],
  page: 'undo.md',
  async run({ args: [id], io }) {
    const project = await openProject(io.cwd);
    const all = await findKeptWork(project, { step: id });
    const rows = all.map((work) => [
      keptName(work),
      shortHash(work.commit),
      localTime(work.at).slice(0, 16),
      oneLine(work.subject, 200),
    ]);
    io.out(
      rows.length > 0
        ? `${table(rows)}\n\n\`git show COMMIT\` shows one, and \`pitwall restore NAME\` brings it back.`
        : `No ${id ? `work on ${id}` : 'unlanded work'} is kept.`,
    );
    if (existsSync(setAsideDir(project))) io.out(`Ignored files that workers added are in ${setAsideDir(project)}.`);
  },
});

export const restoreCommand = defineCommand({
  usage: '<name>',
  summary: 'Make kept work the starting point of its step',
  flags: { '--branch <branch>': 'put it on a new git branch instead' },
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
