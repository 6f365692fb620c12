// The landed steps, in the order in which they need the user's eye. Every place that shows the list takes it from here.

import { plural } from '../../base/text.ts';
import { isSameTitle } from '../../memory/cards/identity.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf, type ProjectState, titleOf } from '../context.ts';
import { isJudge } from '../stages/profile.ts';
import { doubtsOn } from '../stages/summaries.ts';
import type { Comment, LandedStep } from '../state/review.ts';
import type { State } from '../state/state.ts';
import { REASON_NAMES, type Reason, type ReasonName } from './reasons.ts';

const STANDINGS = ['unreviewed', 'reopened', 'reviewed'] as const;

export interface ReviewEntry {
  id: string;
  title: string;
  standing: (typeof STANDINGS)[number];
  /** Those that are not reviewed or, if all are, all. Oldest first. */
  commits: string[];
  /** The weightiest first. Its doubts are among them. */
  reasons: (Reason & { role?: string })[];
  doubts: { role: string; text: string }[];
  comments: Comment[];
}

type CardName = Pick<Card, 'id' | 'title'>;

/** An ID may have gone to another card since. */
export const isAbout = (card: CardName) => (entry: { step: string; title: string }) =>
  entry.step === card.id && (entry.title === card.title || isSameTitle(entry.title, card.title));

export const landingsOf = ({ review }: State, card: CardName): LandedStep[] => review.filter(isAbout(card));

export const commentsOn = ({ comments }: State, card: CardName): Comment[] => comments.filter(isAbout(card));

export const draftsOn = (state: State, card: CardName): Comment[] =>
  commentsOn(state, card).filter(({ sent }) => !sent);

export function reviewList(files: ProjectState): ReviewEntry[] {
  const byStep = new Map<string, LandedStep[]>();
  for (const landing of files.state.review) byStep.set(landing.step, [...(byStep.get(landing.step) ?? []), landing]);
  const entries = [...byStep].flatMap(([id, landings]) => {
    const card = cardOf(files.plan, id);
    return (card && reviewEntry(files, card, landings)) || [];
  });
  return entries.sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || byNeed(a, b));
}

export const unreviewed = (entries: ReviewEntry[]): ReviewEntry[] =>
  entries.filter(({ standing }) => standing === 'unreviewed');

export function reviewEntry(files: ProjectState, card: Card, among = files.state.review): ReviewEntry | undefined {
  const all = among.filter(isAbout(card));
  if (all.length === 0) return undefined;
  const unseen = all.filter(({ reviewed }) => !reviewed);
  const landings = unseen.length > 0 ? unseen : all;
  const standing = unseen.length === 0 ? 'reviewed' : card.status === 'done' ? 'unreviewed' : 'reopened';
  const comments = commentsOn(files.state, card);
  const sent = comments.filter((comment) => comment.sent).length;
  const redone = standing === 'unreviewed' && sent > 0 && landings.length > 1;
  const whose = comments.some(({ by }) => by) ? '' : 'your ';
  const found = [
    ...(redone ? [reason('redone', `It was done again for ${whose}${plural(sent, 'comment')}.`)] : []),
    ...doubtReasons(files, card),
    ...landings.flatMap(({ reasons }) => reasons),
  ];
  const distinct = [...new Map(found.map((each) => [each.text, each])).values()];
  return {
    id: card.id,
    title: card.title,
    standing,
    commits: landings.map(({ commit }) => commit),
    reasons: REASON_NAMES.flatMap((name) => distinct.filter(({ kind }) => kind === name)),
    doubts: doubtsOn(files.state, card).map(({ role, text }) => ({ role, text })),
    comments,
  };
}

export const doubtReasons = ({ state, config }: ProjectState, card: Card): ReviewEntry['reasons'] =>
  doubtsOn(state, card).map(({ role, text }) => ({
    ...reason(isJudge(config.roles.get(role)) ? 'doubt' : 'writer-doubt', `${titleOf(config, role)} doubts: ${text}`),
    role,
  }));

const reason = (kind: ReasonName, text: string): Reason => ({ kind, text });

/** By the weightiest reason that one has more of. */
function byNeed(a: ReviewEntry, b: ReviewEntry): number {
  if (a.standing === 'reviewed' || a.reasons.length + b.reasons.length === 0) return 0;
  const count = ({ reasons }: ReviewEntry, name: ReasonName) => reasons.filter(({ kind }) => kind === name).length;
  return REASON_NAMES.map((name) => count(b, name) - count(a, name)).find(Boolean) ?? 0;
}
