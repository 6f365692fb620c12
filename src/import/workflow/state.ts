import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { readUserFile } from '../../base/files/files.ts';
import { isRecord } from '../../base/record.ts';
import { listOf } from '../../base/text.ts';
import { ID, looksLikeId } from '../../memory/cards/fields.ts';
import { readLines } from '../../memory/markdown/markdown.ts';
import type { Card, CardStatus } from '../../memory/plan.ts';
import { outline } from '../../memory/plan-parts.ts';
import { readLooseYaml } from './loose-yaml.ts';

export const KIT = 'AI_Workflow_Kit/docs';

const PLAN_NAME = /(?:^|[/_])STEPS\.md$/;
const LEADING_ID = new RegExp(`^${ID}`);

/** A step that is in two lists gets the status of the later. */
const LISTS = { parked_steps: 'parked', skipped_steps: 'skipped', completed_steps: 'done' } as const;

/** The folder of the project whose plan this is, if it uses the Workflow. */
export function findKitProject(file: string): string | undefined {
  if (!PLAN_NAME.test(file)) return undefined;
  for (let root = dirname(file); root !== dirname(root); root = dirname(root)) {
    if (!existsSync(join(root, KIT))) continue;
    return dirname(file) === join(root, KIT) || namedPlans(root).includes(file) ? root : undefined;
  }
  return undefined;
}

/** The plan that the project is working on: one that `plan_files` names, or else STEPS.md. */
export function findPlanFile(root: string): string {
  const usual = join(root, KIT, 'STEPS.md');
  const named = namedPlans(root).filter((file) => cardIdsIn(file).length > 0);
  const plans = [...new Map(named.map((file) => [realpathSync(file), file])).values()];
  if (plans.length < 2) return plans[0] ?? usual;
  const state = readKitState(root);
  const [step, track] = [state('current_step').at(-1), state('track').at(-1)];
  const current = plans.filter((file) => cardIdsIn(file).some((id) => id === step));
  const chosen = current.length === 1 ? current[0] : plans.find((file) => basename(file) === `${track}_STEPS.md`);
  if (chosen) return chosen;
  throw new UsageError(`STATE.yaml names several plans, and not which is current: ${listOf(plans)}. Name one of them.`);
}

/** By the step's ID in capitals. */
export function readStatuses(root: string, cards: Card[]): Map<string, CardStatus> {
  const state = readKitState(root);
  const entries = Object.entries(LISTS).flatMap(([key, status]) =>
    state(key)
      .flatMap(idsIn)
      .map((id) => [id.toUpperCase(), status] as const),
  );
  // Boxes are ticked before the review, so the step in flight is not done until it is listed.
  const [current] = state('completed_steps').length > 0 ? state('current_step').flatMap(idsIn).slice(-1) : [];
  const inFlight = cards.filter(({ id, status, statusStated }) => id === current && status === 'done' && !statusStated);
  return new Map<string, CardStatus>([...inFlight.map(({ id }) => [id.toUpperCase(), 'open'] as const), ...entries]);
}

/** Steps are listed as `S1`, `S1 (merged)`, `S1, S2`, `{ id: S1, why: … }` or `{ S1: why }`. */
function idsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(idsIn);
  if (isRecord(value)) return idsIn(value.id ?? value.step ?? value.step_id ?? Object.keys(value));
  const parts = typeof value === 'string' ? value.trim().split(/\s*,\s*/) : [];
  const ids = parts.map((part) => LEADING_ID.exec(part)?.[0] ?? '');
  const isList = ids.every((id, place) => id === parts[place]);
  return (isList ? ids : ids.slice(0, 1)).filter((id) => looksLikeId(id));
}

const readKitState = (root: string) => readLooseYaml(join(root, KIT, 'AI/STATE.yaml'));

const namedPlans = (root: string): string[] =>
  readKitState(root)('plan_files')
    .flat()
    .map(String)
    .filter((path) => PLAN_NAME.test(path))
    .map((path) => (existsSync(join(root, path)) ? join(root, path) : join(root, KIT, path)));

const cardIdsIn = (file: string): string[] =>
  outline(readLines(readUserFile(file) ?? '', file)).flatMap(({ card }) =>
    card && !card.isPlaceholder ? card.id : [],
  );
