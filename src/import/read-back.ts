import { FileError, type Problem, UsageError } from '../base/errors.ts';
import { draftItems } from '../memory/cards/render-card.ts';
import type { Card } from '../memory/plan.ts';
import { parsePlan } from '../memory/steps.ts';
import type { PlacedTask } from './add-cards.ts';

/**
 * Reads the plan that is about to be written, and refuses it unless the old cards are unchanged and the new ones
 * say what was meant. Only a card that was copied as written may bring warnings.
 */
export function readBack(before: string, after: string, file: string, added: PlacedTask[], source: string) {
  const refusal = (cause: string) => new UsageError(`${source} cannot be imported, so nothing was changed. ${cause}`);
  const old = parsePlan(before, file).cards;
  const { cards, warnings } = parseOrRefuse(after, file, refusal);
  const changed = old.find((card, place) => cards[place]?.id !== card.id || cards[place].digest !== card.digest);
  if (changed || cards.length > old.length + added.length) {
    throw refusal(`It would change how ${file} is read. Close any code fence or comment that is left open there.`);
  }
  const fresh = cards.slice(old.length);
  const warningsOf = (place: number): Problem[] =>
    warnings.filter(({ line }) => line >= (fresh[place]?.line ?? 0) && line < (fresh[place + 1]?.line ?? Infinity));
  for (const [place, task] of added.entries()) {
    const card = fresh[place];
    const isFaithful = card && isAsMeant(card, task) && (task.card || warningsOf(place).length === 0);
    if (!isFaithful)
      throw refusal(`Its task ${task.key ?? task.id} would not be read as it is meant. Simplify its text.`);
  }
  return { cards: fresh, warnings: fresh.flatMap((_, place) => warningsOf(place)) };
}

function parseOrRefuse(text: string, file: string, refusal: (cause: string) => Error) {
  try {
    return parsePlan(text, file);
  } catch (error) {
    throw error instanceof FileError ? refusal(error.problem.cause) : error;
  }
}

function isAsMeant(card: Card, task: PlacedTask): boolean {
  const fields = task.card ?? { risk: 'normal' as const, targets: [] };
  const items = task.card?.items ?? draftItems(task).map(({ kind }) => ({ kind, commands: [] }));
  return (
    meaningAsText(card) ===
    meaningAsText({ ...fields, id: task.id, status: task.status, dependsOn: task.dependsOn, items })
  );
}

type Meaning = Pick<Card, 'id' | 'status' | 'dependsOn' | 'risk' | 'targets' | 'profile'> & {
  items: { kind: string; commands: string[] }[];
};

function meaningAsText({ id, status, dependsOn, risk, targets, profile, items }: Meaning): string {
  const checks = items.map((item) => [item.kind, item.commands]);
  return JSON.stringify([id, status, dependsOn, risk, targets, profile?.name, checks]);
}
