import { importPage } from '../../../commands/pages/import.ts';
import { importCards } from '../../../commands/planning.ts';
import { openProject } from '../../../engine/project.ts';
import { FORMAT_NAMES } from '../../../import/detect.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  usage: '<path>',
  summary: "Add cards from another tool's plan or a checklist",
  flags: {
    '--tag <tag>': "which of Task Master's tags to read",
    '--by <section>': 'make a card of each section of a checklist, not of each box',
    '--format <format>': FORMAT_NAMES.join(', '),
    '--dry-run': 'show what would be added, and write nothing',
  },
  changes: ({ flags }) => !flags.dryRun,
  choices: { format: FORMAT_NAMES, section: ['section'] },
  examples: ['import specs/001-bookmarks/tasks.md --dry-run', 'import TODO.md --by section'],
  page: 'importing.md',
  async run({ args: [path], flags, io }) {
    const request = { cwd: io.cwd, path, ...flags };
    const imported = await importCards(await openProject(io.cwd), request);
    io.out(importPage(imported, request));
  },
});
