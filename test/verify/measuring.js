import { readFiles } from '../../src/project/files.ts';
import { analyseCandidate } from '../../src/verify/measure.ts';

export const KEY = 'madeup0123456789madeup0123456789';

/** What Main makes of all that a script changes in a project from `makeRepository`. */
export function measured(project, script, conflicts = []) {
  const [base, tree] = project.sh(`git rev-parse HEAD\n${script}\ngit add -A; git write-tree`).split('\n');
  return measuredTree(project, base, tree, conflicts);
}

export function measuredTree(project, base, tree, conflicts = []) {
  const { plan, config } = readFiles(project.opened);
  const attempt = { base, conflicts, handoffs: [], candidate: { checks: [] } };
  const [card] = plan.cards;
  return analyseCandidate(project.opened, { step: card.id, attempt, card, config }, tree);
}

export const reasons = ({ checks }) => Object.fromEntries(checks.map(({ path, why }) => [path, why]));
