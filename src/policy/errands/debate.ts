// The list of what deserves a council: proposed from the repository, and agreed to by the Human.

import type { WorkerResult } from '../../base/contract.ts';
import { assign } from '../../base/record.ts';
import { oneLine, plural, The } from '../../base/text.ts';
import type { Errand } from '../../memory/errands.ts';
import { asking, type Move } from '../actions.ts';
import { partOf } from '../cast.ts';
import { titleOf, union, type Work } from '../files.ts';
import { launchPart } from './launch-part.ts';

const MAX_TOPICS = 12;

export function debateMove(work: Work, errand: Errand): Move {
  const { topics, sentBack, approved } = errand;
  if (topics.length === 0 || sentBack) return launchPart(work, errand, 'looks for what deserves debate');
  if (approved.includes('topics')) return { type: 'adopt-topics', reason: 'You agreed, so the list is set.' };
  const role = partOf(errand)?.role ?? '';
  const text = `${The(titleOf(work.config, role))} proposes ${plural(topics.length, 'topic')} on which a council should meet.`;
  return asking({ kind: 'topics', role, text }, 'Councils cost many runs, so only you can say what deserves one.');
}

/** Changes a draft. Gives the reason if the result cannot be used. */
export function onTopics(errand: Errand, { topics = [] }: WorkerResult): string | undefined {
  if (topicsIn(topics).length === 0) return 'Its result has no "topics".';
  assign(errand, { topics: topicsIn(topics).slice(0, MAX_TOPICS), sentBack: false });
  return undefined;
}

export const topicsIn = (lines: string[]): string[] =>
  union(
    lines
      .map((line) =>
        oneLine(line, 300)
          .replace(/^[-*+•]( |$)/, '')
          .trim(),
      )
      .filter(Boolean),
  );
