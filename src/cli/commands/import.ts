import { relative } from 'node:path';
import { EXIT } from '../../base/errors.ts';
import { oneLine, plural } from '../../base/text.ts';
import { describeSlot } from '../../config/slot.ts';
import { readFiles } from '../../engine/files.ts';
import { openProject } from '../../engine/project.ts';
import { FORMAT_NAMES } from '../../import/detect.ts';
import { type Imported, importPlan } from '../../import/import-plan.ts';
import type { About, Command } from '../command.ts';
import { textFlag } from '../command.ts';
import { table } from '../print.ts';

export const about: About = {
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
};

export const run: Command = async ({ args: [path = ''], flags, io }) => {
  const project = await openProject(io.cwd);
  const [tag, by, format] = [flags.tag, flags.by, flags.format].map(textFlag);
  const dryRun = Boolean(flags.dryRun);
  const imported = importPlan(project, readFiles(project).config, { cwd: io.cwd, path, tag, by, format, dryRun });
  io.out(describe(imported, io.cwd, dryRun));
  return EXIT.done;
};

function describe(imported: Imported, cwd: string, dryRun: boolean): string {
  const { file, format, cards, known, hasContext, decisions, slots, remarks } = imported;
  const added = dryRun ? 'Would add' : 'Added';
  const source = `${oneLine(relative(cwd, file))} (${format})`;
  const already = known > 0 ? ` ${plural(known, 'task')} ${known === 1 ? 'is' : 'are'} in the plan already.` : '';
  const commands = cards.flatMap(({ items }) => items.flatMap((item) => item.commands));
  const cardRows = cards.map(({ id, status, title, dependsOn }) => [
    id,
    status,
    oneLine(title, 60),
    dependsOn.length > 0 ? `after ${dependsOn.join(', ')}` : '',
  ]);
  const slotRows = slots.map(({ role, kind, slot }) => [role, kind, describeSlot(slot)]);
  return [
    `${cards.length > 0 ? `${added} ${plural(cards.length, 'card')}` : 'No new cards'} from ${source}.${already}`,
    table(cardRows, '  '),
    hasContext && `${added} the project's context above the cards.`,
    decisions.length > 0 && `${added} ${plural(decisions.length, 'decision')}.`,
    slots.length > 0 && `${added} ${plural(slots.length, 'slot')}:\n${table(slotRows, '  ')}`,
    ...remarks.map((remark) => oneLine(remark)),
    commands.length > 0 && `Their gates hold ${plural(commands.length, 'command')} that Main will run.`,
    dryRun ? 'Nothing was written.' : cards.length > 0 && '`pitwall check` shows how each card is read.',
  ]
    .filter(Boolean)
    .join('\n');
}
