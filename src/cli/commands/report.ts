import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { EXIT, UsageError } from '../../base/errors.ts';
import { writeAtomic } from '../../base/files.ts';
import { makeEvidenceDir } from '../../base/project.ts';
import { openProject } from '../../engine/project.ts';
import { gatherReport } from '../../report/gather.ts';
import { markdownOf } from '../../report/markdown.ts';
import { openPage } from '../../report/open-page.ts';
import { PAGE_START, pageOf } from '../../report/page/page.ts';
import type { About, Command } from '../command.ts';
import { textFlag } from '../command.ts';

export const about: About = {
  summary: 'Write a page with the timeline, figures, evidence and diffs',
  flags: {
    '--open': 'open it in the browser',
    '--out <file>': 'write it here, not among the logs',
    '--since <revision>': 'only the steps that landed after this branch, tag or commit',
    '--markdown': "print a pull request's text instead",
  },
  examples: ['report --open', 'report --markdown --since main'],
  page: 'reports.md#the-page',
};

export const run: Command = async ({ flags, io }) => {
  if (flags.markdown && (flags.out !== undefined || flags.open))
    throw new UsageError('--markdown prints its text, and writes no page. Leave out --out and --open.');
  const out = typeof flags.out === 'string' ? placeForPage(resolve(io.cwd, flags.out)) : undefined;
  const project = await openProject(io.cwd);
  const report = await gatherReport(project, textFlag(flags.since));
  if (flags.markdown) {
    io.out(markdownOf(report));
    return EXIT.done;
  }
  const path = out ?? join(project.evidenceDir, 'report.html');
  if (!out) makeEvidenceDir(project);
  writeAtomic(path, pageOf(report));
  if (flags.open && !(await openPage(path))) throw new Error(`No browser could be started. The page is ${path}`);
  io.out(flags.open ? `Opened ${path}` : path);
  return EXIT.done;
};

function placeForPage(path: string): string {
  if (!existsSync(dirname(path))) throw new UsageError(`There is no folder ${dirname(path)}. Make it first.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return path;
  if (!stats.isFile()) throw new UsageError(`${path} is not a file. Give --out a file's name, such as report.html.`);
  if (stats.size === 0 || readFileSync(path, 'utf8').startsWith(PAGE_START.trim())) return path;
  throw new UsageError(`${path} is no report of Pitwall's, and is left as it is. Give --out another name.`);
}
