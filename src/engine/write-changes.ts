import { editFile } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import { setSetting } from '../config/edit.ts';
import { recordEntry } from '../memory/decisions.ts';
import { stepsPath } from '../memory/paths.ts';
import { putCards, setCardStatus, tickCard } from '../memory/steps-edit.ts';
import type { MemoryChanges } from '../policy/decision.ts';

/** The cards come last, so that none can open without its gates and decisions. */
export function writeChanges(project: Project, changes: MemoryChanges): void {
  const { settings = {}, decisions = [], cards = [], statuses = [], tick } = changes;
  for (const [key, value] of Object.entries(settings)) setSetting(project.memoryDir, [key], value);
  for (const decision of decisions) recordEntry(project, { kind: 'decision', ...decision });
  if (cards.length + statuses.length === 0 && !tick) return;
  editFile(stepsPath(project), (text) => {
    let edited = cards.length > 0 ? putCards(text, cards) : text;
    for (const { id, status } of statuses) edited = setCardStatus(edited, id, status);
    return tick ? tickCard(edited, tick) : edited;
  });
}
