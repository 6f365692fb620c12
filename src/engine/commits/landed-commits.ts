import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { type Project, stepsPath } from '../../base/project.ts';
import { commitsOfStep } from '../../lanes/git/history.ts';
import { isAncestor } from '../../lanes/git/repository.ts';
import { readFromTree } from '../../lanes/git/trees.ts';
import type { Card } from '../../memory/plan.ts';
import { parsePlan } from '../../memory/steps.ts';
import { cardOf } from '../../policy/context.ts';
import { whileReadable } from '../../project/files.ts';
import { readStepRecord } from '../../project/step-record.ts';

/** The commits of a branch that landed a card since it was last rewound, newest first. */
export async function landedCommits(project: Project, card: Card, tip: string): Promise<string[]> {
  const commits: string[] = [];
  for (const commit of await commitsOfStep(project, card.id, [tip])) {
    if (!isSameCard(card, (await cardAt(project, commit, card.id)) ?? card)) break;
    commits.push(commit);
  }
  // A message that the Human wrote may have no trailer.
  const last = readStepRecord(project, card.id);
  const unmarked = last?.job.attempts[0].message.byHuman && !commits.includes(last.commit);
  return unmarked && (await isAncestor(project, last.commit, tip)) ? [last.commit, ...commits] : commits;
}

/** Ticks that no commit carries go with a `git stash`, and the step would be paid for again. */
export async function areTicksStashed(project: Project, stash: string, card: Card): Promise<boolean> {
  const [stashed, before] = await Promise.all([stash, `${stash}^`].map((commit) => cardAt(project, commit, card.id)));
  return stashed?.status === 'done' && before?.status === 'open' && isSameCard(card, stashed);
}

/** An earlier plan may have used the same ID, and the Human may have reworded a part of this card. */
function isSameCard(a: Card, b: Card): boolean {
  const work = ({ items }: Card) => items.flatMap(({ kind, text }) => (kind === 'do' ? text : [])).join('\n');
  return a.title === b.title || (work(a) !== '' && work(a) === work(b));
}

/** Nothing if the commit has no plan that can be read. */
async function cardAt(project: Project, commit: string, id: string): Promise<Card | undefined> {
  const path = relative(project.dir, realpathSync(stepsPath(project)));
  const text = (await readFromTree(project, commit, [path])).get(path) ?? '';
  return whileReadable(() => cardOf(parsePlan(text, path), id));
}
