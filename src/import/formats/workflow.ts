// Pavan's Workflow writes its plan as cards and its decisions as ADRs, so both are read as Pitwall's own are.
import { join } from 'node:path';
import { readUserFile } from '../../base/files/files.ts';
import { listOf, plainText } from '../../base/text.ts';
import { isItemOf } from '../../memory/cards/body.ts';
import { parseDecisions } from '../../memory/decisions.ts';
import { labelOf } from '../../memory/markdown/markdown.ts';
import { outline } from '../../memory/plan-parts.ts';
import { parsePlan } from '../../memory/steps.ts';
import { type Format, type ImportedTask, remarkOn } from '../format.ts';
import { readModelRoles } from '../workflow/model-roles.ts';
import { findKitProject, KIT, readStatuses } from '../workflow/state.ts';

const CARD_LABELS = ['depends on', 'target files', 'do', 'objective gates'];

export const workflow: Format = {
  name: 'workflow',
  looksLike: 'cards under headings such as "## S1 — Title"',
  recognizes: ({ lines }) =>
    outline(lines).some(
      ({ card, lines: own }) =>
        card && own.some((line) => isItemOf(card.id, line) || CARD_LABELS.includes(labelOf(line)?.name ?? '')),
    ),
  read({ file, text, lines }) {
    const { cards, context, warnings } = parsePlan(text, file);
    const root = findKitProject(file);
    const statuses = root ? readStatuses(root, cards) : new Map<string, never>();
    const places = new Map(cards.map(({ id }, place) => [id, place]));
    const tasks = cards.map(
      (card): ImportedTask => ({
        id: card.id,
        key: card.id,
        title: card.title,
        status: statuses.get(card.id.toUpperCase()) ?? card.status,
        after: card.dependsOn.flatMap((id) => places.get(id) ?? []),
        items: card.items,
        card,
      }),
    );
    const contexts = [{ file, text: context }];
    // A card's own warnings are given for its copy. The others are about text that is left behind.
    const isCopied = (line: number) =>
      cards.some(
        (card) =>
          line >= card.line && (lines[line - 1]?.start ?? 0) < (lines[card.line - 1]?.start ?? 0) + card.text.length,
      );
    const missed = warnings.filter(({ line }) => !isCopied(line)).map(remarkOn);
    if (!root) return { tasks, contexts, remarks: missed };

    const unknown = [...statuses.keys()].filter((id) => !cards.some((card) => card.id.toUpperCase() === id));
    const { slots, remarks } = readModelRoles(root);
    if (unknown.length > 0) remarks.push(`STATE.yaml lists steps that have no card in this plan: ${listOf(unknown)}.`);
    const about = join(root, KIT, 'PROJECT_CONTEXT.md');
    const decisions = join(root, KIT, 'DECISIONS.md');
    return {
      tasks,
      contexts: [{ file: about, text: readUserFile(about)?.trim() ?? '' }, ...contexts],
      decisions: { file: decisions, entries: parseDecisions(plainText(readUserFile(decisions) ?? ''), decisions) },
      slots,
      remarks: [...missed, ...remarks],
    };
  },
};
