import { EXIT } from '../../../base/errors.ts';
import { version } from '../../../base/package.ts';
import { MEMORY_FOLDER } from '../../../base/project.ts';
import { plural, withoutBom } from '../../../base/text.ts';
import { openProject } from '../../../engine/project.ts';
import { advice } from '../../../update/advice.ts';
import { applyChange, type Change, pendingChanges } from '../../../update/changes.ts';
import { defineCommand } from '../../command.ts';
import { confirm } from '../../confirm.ts';

export const command = defineCommand({
  summary: 'Bring .pitwall/ up to this version of Pitwall',
  details: 'It shows the changes first, and keeps your models, state, roles and comments.',
  flags: { '--check': 'only show what would change', '--yes': 'write it without asking' },
  changes: ({ flags }) => !flags.check,
  standalone: true,
  examples: ['update --check', 'update'],
  page: 'installing.md#updating',
  async run({ flags, io }) {
    const project = await openProject(io.cwd);
    const changes = pendingChanges(project);
    for (const text of [...changes.map(describe), ...(await advice(project))]) io.out(`${text}\n`);
    if (changes.length === 0) {
      io.out(`${MEMORY_FOLDER}/ needs no change for Pitwall ${version()}.`);
      return EXIT.done;
    }
    const files = plural(changes.length, 'file');
    if (flags.check) {
      io.out(`\`pitwall update\` would write ${files}.`);
      // A fresh clone has no generated files, and is up to date all the same.
      return changes.every(({ generated }) => generated) ? EXIT.done : EXIT.failed;
    }
    if (!(await confirm(io, { action: `Write ${files}` }, flags.yes))) {
      io.err('Nothing was changed.');
      return EXIT.failed;
    }
    for (const change of changes) applyChange(project, change);
    io.out(`Wrote ${files}. ${MEMORY_FOLDER}/ is up to date for Pitwall ${version()}.`);
    return EXIT.done;
  },
});

function describe({ file, before, after, reasons, generated }: Change): string {
  const head = `${before === undefined ? 'Add' : 'Change'} ${MEMORY_FOLDER}/${file}, which ${reasons.join(' and ')}.`;
  if (before === undefined || generated) return head;
  const [old, now] = [linesOf(before), linesOf(after)];
  const removed = old.filter((line) => !now.includes(line)).map((line) => `  - ${line}`);
  const added = now.filter((line) => !old.includes(line)).map((line) => `  + ${line}`);
  return [head, ...removed, ...added].join('\n');
}

const linesOf = (text: string): string[] =>
  withoutBom(text)
    .split(/[\r\n]+/)
    .filter(Boolean);
