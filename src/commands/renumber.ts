// Mending the memory files after a merge.

import { isDeepStrictEqual } from 'node:util';
import type { Problem } from '../base/errors.ts';
import { editFile, readUserFile } from '../base/files/files.ts';
import { decisionsPath, MEMORY_FOLDER, type Project, stepsPath } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import type { DecisionEntry } from '../memory/decisions.ts';
import { recordAuthorization } from '../memory/decisions-edit.ts';
import { type MemoryTexts, renumber } from '../memory/merge.ts';
import { parsePlan, RENUMBER } from '../memory/steps.ts';
import { requireUser } from './order.ts';

/** Says what it did. */
export function renumberMemory(project: Project): string[] {
  requireUser('check --renumber');
  const before = readMemory(project);
  const { renamed, ...after } = renumber(before);
  // Nothing is written that would not be read.
  const { cards } = parsePlan(after.steps, stepsPath(project));
  for (const [name, path] of [
    ['decisions', decisionsPath(project)],
    ['steps', stepsPath(project)],
  ] as const) {
    if (after[name] !== before[name]) editFile(path, (text) => renumber({ ...before, [name]: text })[name]);
  }
  for (const { from, to } of renamed.filter(({ to }) => cards.some(({ id }) => id === to))) {
    const title = `${to}: renumbered`;
    recordAuthorization(project, { title, step: to, formerly: from, answer: 'renumber', at: Date.now() });
  }
  if (isDeepStrictEqual(before, after)) return ['No ID is used twice.'];
  return [
    ...renamed.map(({ from, to, title }) => `${from} — ${oneLine(title, 80)} is now ${to}.`),
    `Both sides are kept. Look over ${MEMORY_FOLDER}/, then \`git add\` it.`,
  ];
}

/** The entries of DECISIONS.md whose number an earlier one has. */
export const numberedTwice = (project: Project, entries: DecisionEntry[]): Problem[] =>
  entries
    .filter((entry) => entries.find(({ id }) => id === entry.id) !== entry)
    .map(({ id, line }) => ({ file: decisionsPath(project), line, cause: `${id} is used twice. ${RENUMBER}` }));

const readMemory = (project: Project): MemoryTexts => ({
  steps: readUserFile(stepsPath(project)) ?? '',
  decisions: readUserFile(decisionsPath(project)) ?? '',
});
