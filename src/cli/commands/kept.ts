import { existsSync } from 'node:fs';
import { EXIT } from '../../base/errors.ts';
import { shortHash } from '../../base/format.ts';
import { oneLine } from '../../base/text.ts';
import { readFiles } from '../../engine/files.ts';
import { isUnlanded, keptName } from '../../engine/kept.ts';
import { openProject } from '../../engine/project.ts';
import { setAsideDir } from '../../lanes/ignored.ts';
import { listKept } from '../../lanes/refs.ts';
import { cardOf } from '../../policy/files.ts';
import type { About, Command } from '../command.ts';
import { localTime, table } from '../print.ts';

export const about: About = {
  usage: '[id]',
  summary: 'List the work that is kept but has not landed',
  examples: ['kept', 'kept S3'],
  page: 'undo.md',
};

export const run: Command = async ({ args: [id], io }) => {
  const project = await openProject(io.cwd);
  const { plan } = readFiles(project);
  const all = (await listKept(project)).filter((work) =>
    id ? work.step.toLowerCase() === id.toLowerCase() : cardOf(plan, work.step)?.status !== 'done' || isUnlanded(work),
  );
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
  return EXIT.done;
};
