// The issues that have been taken up, from their plan to their end. All of it changes a draft of the state.

import { digestOf } from '../../base/data.ts';
import { oneLine } from '../../base/text.ts';
import { cardOf, errandOf, isFinished, type ProjectState } from '../context.ts';
import { withdraw } from '../questions/ask.ts';
import { type Issue, issueId, pullSchema } from '../state/forge.ts';
import type { State } from '../state/state.ts';
import { markAsFromForge } from './work.ts';

export const takenAs = ({ forge }: State, { number }: Issue) => forge.issues.find((each) => each.number === number);

export const digestOfIssue = ({ title, body, isOpen }: Issue): string => digestOf([title, body, isOpen]);

export const titleOfRequest = (text: string): string => oneLine(/^Issue #\d+, “.*”(?=\n)/.exec(text)?.[0] ?? text, 80);

/** Once the user has agreed to a plan. Its cards go into the pull request that there is, or get one. */
export function onPlanAgreed(state: State, errand: string, cards: string[]): void {
  const { forge } = state;
  const issue = forge.issues.find((each) => each.errand === errand);
  if (!issue) return;
  issue.errand = undefined;
  issue.cards.push(...cards);
  markAsFromForge(state, cards);
  if (cards.length === 0) return;
  const branch = branchName(`${issue.number} ${issue.title}`);
  forge.pull ??= pullSchema.parse({ ...issue.destination, branch, unmade: 'for-issue' });
  forge.requested = true;
}

export function branchName(words: string): string {
  const parts = words
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['plan'];
  return `pitwall/${parts.slice(0, 6).join('-').slice(0, 50)}`;
}

/** Forgets those whose plan was dropped, and those that are built and go into no pull request. */
export function forgetEndedIssues({ plan, state }: ProjectState): void {
  for (const { number, errand, cards, isToBePlanned } of state.forge.issues) {
    const own = cards.flatMap((id) => cardOf(plan, id) ?? []);
    const isLive = isToBePlanned || (own.length > 0 && (state.forge.pull || !own.every(isFinished)));
    if (!isLive && !(errand && errandOf(state, errand))) forgetIssue(state, number);
  }
}

export function forgetIssue(state: State, number: number): void {
  state.forge.issues = state.forge.issues.filter((each) => each.number !== number);
  withdraw(state, ({ step }) => step === issueId(number));
}
