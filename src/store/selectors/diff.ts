// Which diff is on the screen, and what is said about it.

import { lastCall } from '../../base/last-call.ts';
import type { Project } from '../../base/project.ts';
import { leavesWork } from '../../config/roles/traits.ts';
import { candidateChange, setAsideChanges } from '../../history/changes.ts';
import { racerChange } from '../../history/race.ts';
import type { Card } from '../../memory/plan.ts';
import { cardOf, type ProjectState } from '../../policy/context.ts';
import type { Job } from '../../policy/jobs/kind.ts';
import { raceOf, recordOf } from '../../policy/races/race.ts';
import { doubtReasons, draftsOn, landingsOf, type ReviewEntry, reviewEntry } from '../../policy/review/list.ts';
import { laneName } from '../../policy/stages/standing.ts';
import type { Attempt } from '../../policy/state/attempt.ts';
import { type Annotation, annotationsOf, survivorsIn } from '../../review/annotations.ts';
import type { DiffSource } from '../../review/read-diff.ts';
import type { StoreState } from '../dashboard.ts';
import { entryInReview, showsAllNew, toReview } from './review.ts';
import { type StepDetails, selected } from './steps.ts';

/** All that the diff's components need. */
export interface ShownDiff {
  /** With another subject, it starts afresh. */
  subject: string;
  source: DiffSource;
  annotations: Annotation[];
  /** Why it needs an eye. */
  reasons: string[];
}

export type ShownRacer = NonNullable<ReturnType<typeof shownRacer>>;

// Each takes a call of git.
const MOST_SET_ASIDE = 20;

export function shownDiff(state: StoreState): ShownDiff | undefined {
  const { project, files, view } = state;
  if (showsAllNew(state)) return allNew(files, toReview(state));
  const details = selected(state);
  if (!details) return undefined;
  const { step, card, job } = details;
  const shown = shownRacer(state);
  if (shown) return racersDiff(files, details, shown);
  const all = commitsOf(state, details);
  const isInFlight = step.status !== 'done' && job !== undefined;
  const isLatest = state.diffScope === 'latest' && hasSeveralChanges(state);
  const commits = isLatest ? all.slice(isInFlight ? all.length : -1) : all;
  const sides = isInFlight ? { ...candidateChange(job), live: laneAtWork(files, job.attempts[0]) } : undefined;
  const hasLanded = step.status === 'done' || (!job && commits.length > 0);
  return {
    subject: [view, step.id, all.at(-1), isLatest].join(' '),
    source: { sides, commits, steps: hasLanded ? [step.id] : [], setAside: setAsideOf(project, job) },
    ...saidAbout(files, card, job),
  };
}

/** The one that the user has chosen. While the race is on, the step has no change of its own, so it is the first. */
export function shownRacer(state: StoreState) {
  const race = state.view === 'diff' ? selected(state)?.history.race : undefined;
  const numbered = (number?: number) => race?.racers.find((racer) => racer.number === number);
  const racer = numbered(state.compared?.racer) ?? (race?.winner ? undefined : race?.racers[0]);
  return racer && { racer, against: numbered(state.compared?.against) };
}

function racersDiff(files: ProjectState, { step, job }: StepDetails, { racer, against }: ShownRacer): ShownDiff {
  const racing = job?.attempts.find((each) => each.racer?.number === racer.number && !each.dropped);
  const attempt = racing ?? recordOf(raceOf(job), racer.number);
  const live = racing && !against ? laneAtWork(files, racing) : undefined;
  return {
    subject: ['racer', step.id, racer.number, against?.number].join(' '),
    source: { sides: { ...racerChange(racer, against), live } },
    annotations: racersSurvivors(step.id, attempt),
    reasons: [],
  };
}

const racersSurvivors = lastCall((step: string, attempt?: Attempt): Annotation[] =>
  survivorsIn(attempt).map((said) => ({ ...said, kind: 'survivor', step })),
);

const setAsideOf = (project: Project, job?: Job) => (job ? setAsideChanges(project, job).slice(-MOST_SET_ASIDE) : []);

const saidAbout = lastCall((files: ProjectState, card?: Card, job?: Job) => {
  if (!card) return { annotations: [], reasons: [] };
  const reasons = (card.status === 'done' && reviewEntry(files, card)?.reasons) || doubtReasons(files, card);
  return { annotations: annotationsOf({ ...files, card, job }), reasons: reasons.map(({ text }) => text) };
});

/** The step's landings that belong to its change, oldest first. */
function commitsOf(state: StoreState, { step, card, job, landed }: StepDetails): string[] {
  const redone = job?.kind === 'step' && job.redoes && !job.redoes.isTakenBack ? [job.redoes.commit] : [];
  if (!card || (step.status !== 'done' && job && redone.length === 0)) return [];
  const inReview = state.view === 'review' ? entryInReview(state)?.commits : undefined;
  const known = inReview ?? landingsOf(state.files.state, card).map(({ commit }) => commit);
  return known.length > 0 ? known : [...redone, ...(landed ? [landed.commit] : [])];
}

export function hasSeveralChanges(state: StoreState): boolean {
  const details = selected(state);
  if (!details || showsAllNew(state) || shownRacer(state)) return false;
  return commitsOf(state, details).length > (details.step.status !== 'done' && details.job ? 0 : 1);
}

function laneAtWork({ config }: ProjectState, { lane, base, runs }: Attempt) {
  const writer = runs.find(({ role, sitting }) => {
    const played = config.roles.get(role);
    return !sitting && played && leavesWork(played);
  });
  return writer && lane ? { lane: laneName(lane, writer.seat), base } : undefined;
}

function allNew(files: ProjectState, entries: ReviewEntry[]): ShownDiff {
  const wanted = new Set(entries.flatMap(({ commits }) => commits));
  const commits = files.state.review.flatMap(({ commit }) => (wanted.has(commit) ? commit : []));
  const cards = entries.flatMap(({ id }) => cardOf(files.plan, id) ?? []);
  return {
    subject: 'all that is new',
    source: { commits, steps: entries.map(({ id }) => id) },
    annotations: cards
      .flatMap((card) => annotationsOf({ ...files, card }))
      .map((each) => ({ ...each, by: `${each.step} · ${each.by}` })),
    reasons: entries.flatMap(({ id, reasons }) => reasons.map(({ text }) => `${id}: ${text}`)),
  };
}

/** The steps that `x` would send back: the selected one or, in the diff of all, those with drafts. */
export function stepsToSendBack(state: StoreState): Card[] {
  if (!showsAllNew(state)) return [selected(state)?.card ?? []].flat();
  const cards = toReview(state).flatMap(({ id }) => cardOf(state.files.plan, id) ?? []);
  return cards.filter((card) => draftsOn(state.files.state, card).length > 0);
}

export const draftsToSend = (state: StoreState) =>
  stepsToSendBack(state).flatMap((card) => draftsOn(state.files.state, card));
