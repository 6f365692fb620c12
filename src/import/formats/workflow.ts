// Pavan's Workflow writes its plan as cards and its decisions as ADRs, so both are read as Pitwall's own are.
import { join } from 'node:path';
import { readUserFile } from '../../base/files.ts';
import { listOf } from '../../base/text.ts';
import { parseDecisions } from '../../memory/decisions.ts';
import { isItemOf } from '../../memory/item-line.ts';
import { labelOf } from '../../memory/label.ts';
import { outline } from '../../memory/outline.ts';
import { parsePlan } from '../../memory/steps.ts';
import type { Format, Task } from '../format.ts';
import { readModelRoles } from '../workflow/model-roles.ts';
import { KIT, projectOf, readStatuses } from '../workflow/state.ts';

const CARD_LABELS = ['depends on', 'target files', 'do', 'objective gates'];

export const workflow: Format = {
  name: 'workflow',
  looksLike: 'cards under headings such as "## S1 — Title"',
  recognizes: ({ lines }) =>
    outline(lines).some(
      ({ card, lines: own }) =>
        card && own.some((line) => isItemOf(card.id, line) || CARD_LABELS.includes(labelOf(line)?.name ?? '')),
    ),
  read({ file, text }) {
    const { cards, context } = parsePlan(text, file);
    const root = projectOf(file);
    const statuses = root ? readStatuses(root) : new Map<string, never>();
    const places = new Map(cards.map(({ id }, place) => [id, place]));
    const tasks = cards.map(
      (card): Task => ({
        id: card.id,
        key: card.id,
        title: card.title,
        status: statuses.get(card.id.toUpperCase()) ?? card.status,
        after: card.dependsOn.flatMap((id) => places.get(id) ?? []),
        items: card.items,
        card,
      }),
    );
    if (!root) return { tasks, context };

    const unknown = [...statuses.keys()].filter((id) => !cards.some((card) => card.id.toUpperCase() === id));
    const { slots, remarks } = readModelRoles(root);
    if (unknown.length > 0) remarks.push(`STATE.yaml lists steps that have no card in this plan: ${listOf(unknown)}.`);
    const decisions = join(root, KIT, 'DECISIONS.md');
    return {
      tasks,
      context: [readUserFile(join(root, KIT, 'PROJECT_CONTEXT.md'))?.trim(), context].filter(Boolean).join('\n\n'),
      decisions: { file: decisions, entries: parseDecisions(readUserFile(decisions) ?? '', decisions) },
      slots,
      remarks,
    };
  },
};
