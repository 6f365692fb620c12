import { resolve } from 'node:path';
import { UsageError } from '../../../base/errors.ts';
import { writeReport } from '../../../commands/report.ts';
import { openProject } from '../../../engine/project.ts';
import { gatherReport } from '../../../report/gather.ts';
import { markdownOf } from '../../../report/markdown.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  summary: 'Write a page with the timeline, figures, evidence and diffs',
  flags: {
    '--open': 'open it in the browser',
    '--out <file>': 'write it here, not among the logs',
    '--since <revision>': 'only the steps that landed after this branch, tag or commit',
    '--markdown': "print a pull request's text instead",
  },
  examples: ['report --open', 'report --markdown --since main'],
  page: 'reports.md#the-page',
  async run({ flags: { open, out, since, markdown }, io }) {
    if (markdown && (out !== undefined || open))
      throw new UsageError('--markdown prints its text, and writes no page. Leave out --out and --open.');
    const project = await openProject(io.cwd);
    if (markdown) {
      io.out(markdownOf(await gatherReport(project, since)));
      return;
    }
    const { path } = await writeReport(project, {
      out: out === undefined ? undefined : resolve(io.cwd, out),
      since,
      open,
    });
    io.out(open ? `Opened ${path}` : path);
  },
});
