// Thompson sampling over the optional roles, for each kind of task, from what happened to steps that landed.

import { digestOf } from '../../base/data.ts';
import type { Role } from '../../config/types.ts';
import { addSpent } from '../budget.ts';
import type { JobContext } from '../context.ts';
import type { StepJob } from '../jobs/kind.ts';
import { type Learning, type Lesson, newLesson } from '../state/routes.ts';
import type { Spent, State } from '../state/state.ts';
import type { Rank } from './admit.ts';

/** Beyond it the counts are halved, so that they stay small and old lessons fade. */
const MAX_COUNT = 60;
const MAX_RECENT = 20;
const USUAL_SHARE = 0.2;
// A role that only adds to another's contract has no run of its own to measure.
const LEAST_SHARE = 0.05;
const NEWEST_WEIGHT = 0.2;
/** The user's word counts for more than a worker's. */
const REJECTION = 2;

/** A role is worth calling if the chance that it helps is at least its share of the step's cost. */
export const rankFor =
  ({ state, config, job }: JobContext, kind: string): Rank =>
  (offered) => {
    if (!config.learning) return offered.map((role) => ({ role, worthIt: false, why: 'learning is off' }));
    const drawn = offered.map((role) => {
      const lesson = findLesson(state.learning, kind, role.name) ?? newLesson(kind, role.name);
      const chance = draw(role, lesson, [config.seed, job.id, role.name]);
      const share = lesson.share ?? USUAL_SHARE;
      const why = `${tell(role, lesson)}, so a ${percent(chance)} chance of helping was drawn against ${percent(share)} of the cost`;
      return { role, score: chance / share, worthIt: chance >= share, why };
    });
    return drawn.sort((a, b) => b.score - a.score);
  };

/** A judge helps by catching a fault. Any other role helps by making a first pass likelier than it is without it. */
function draw({ judges }: Role, { good, bad, goodWithout, badWithout }: Lesson, seed: string[]): number {
  const chance = beta(good, bad, seed);
  return judges ? chance : Math.max(0, chance - beta(goodWithout, badWithout, [...seed, 'without']));
}

/** From Beta(good + 1, bad + 1). With whole counts, each gamma variate is a sum of exponential ones. */
function beta(good: number, bad: number, seed: string[]): number {
  const uniform = (side: string, at: number) =>
    (Number.parseInt(digestOf([seed, side, at]).slice(0, 8), 16) + 0.5) / 2 ** 32;
  const gamma = (side: string, count: number) => {
    const terms = Math.min(Math.max(0, count), MAX_COUNT) + 1;
    return Array.from({ length: terms }, (_, at) => -Math.log(uniform(side, at))).reduce((a, b) => a + b);
  };
  const wins = gamma('good', good);
  return wins / (wins + gamma('bad', bad));
}

function tell({ judges }: Role, { kind, good, bad, goodWithout, badWithout }: Lesson): string {
  if (good + bad === 0) return `it is untried on ${kind} tasks`;
  return judges
    ? `on ${kind} tasks it has ${good} for and ${bad} against`
    : `${kind} tasks passed first time in ${good} of ${good + bad} with it and ${goodWithout} of ${goodWithout + badWithout} without`;
}

const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** Changes a draft of a job under `auto`. */
export function noteEffort(job: StepJob, role: string, { spent, objected }: { spent?: Spent; objected?: string }) {
  if (!job.route) return;
  const effort = job.efforts.find((each) => each.role === role) ?? { role, spent: { time: 0 }, objected: [] };
  if (!job.efforts.includes(effort)) job.efforts.push(effort);
  if (spent) effort.spent = addSpent(effort.spent, spent);
  if (objected) effort.objected.push(objected);
}

/** Changes a draft of the state, as a step lands. */
export function learnFromLanding({ state, config }: Pick<JobContext, 'state' | 'config'>, job: StepJob): void {
  const { route, efforts } = job;
  if (!route || !config.learning) return;
  const { learning } = state;
  const optional = route.reasons.filter(({ optional }) => optional);
  const isJudge = (role: string) => config.roles.get(role)?.judges;
  const firstTime = job.failureCount === 0 && efforts.every(({ objected }) => objected.length === 0);
  for (const { role, admitted } of optional) {
    if (!admitted && isJudge(role)) continue;
    const lesson = lessonFor(learning, route.kind, role);
    const effort = efforts.find((each) => each.role === role);
    if (!admitted) count(lesson, firstTime ? 'goodWithout' : 'badWithout');
    else if (!isJudge(role)) count(lesson, firstTime ? 'good' : 'bad');
    else if (caughtFault(job, role)) count(lesson, 'good');
    // An objection that changed nothing cost a round of rework too.
    else count(lesson, 'bad', effort?.objected.length ? 2 : 1);
    if (admitted) lesson.share = blend(lesson.share, shareOf(effort?.spent, job.spent));
  }
  const named = (admitted: boolean) => optional.filter((each) => each.admitted === admitted).map(({ role }) => role);
  const entry = { step: job.id, kind: route.kind, called: named(true), passedOver: named(false).filter(isJudge) };
  learning.recent = [...learning.recent.filter(({ step }) => step !== job.id), entry].slice(-MAX_RECENT);
}

/** The roles that were called let it through, and the judges that were not might have caught it. */
export function learnFromRejection({ learning }: State, step: string): void {
  const entry = learning.recent.find((each) => each.step === step);
  if (!entry) return;
  for (const role of entry.called) count(lessonFor(learning, entry.kind, role), 'bad', REJECTION);
  for (const role of entry.passedOver) count(lessonFor(learning, entry.kind, role), 'good');
  learning.recent = learning.recent.filter((each) => each !== entry);
}

/** It sent back a candidate that was then changed or, where it only advises, it had findings. */
const caughtFault = ({ efforts, attempts: [{ handoffs, candidate }] }: StepJob, role: string): boolean =>
  efforts.some((effort) => effort.role === role && effort.objected.some((tree) => tree !== candidate.tree)) ||
  handoffs.some((handoff) => handoff.role === role && handoff.findings.length > 0);

function count(lesson: Lesson, side: 'good' | 'bad' | 'goodWithout' | 'badWithout', times = 1): void {
  lesson[side] += times;
  const pair = side.endsWith('Without') ? (['goodWithout', 'badWithout'] as const) : (['good', 'bad'] as const);
  if (lesson[pair[0]] + lesson[pair[1]] > MAX_COUNT)
    for (const each of pair) lesson[each] = Math.round(lesson[each] / 2);
}

/** In dollars if both are known, else in tokens, else in time. */
function shareOf(own: Spent | undefined, whole: Spent): number {
  const measure = (['cost', 'tokens', 'time'] as const).find((each) => own?.[each] && whole[each]);
  return Math.max(LEAST_SHARE, measure ? (own?.[measure] ?? 0) / (whole[measure] ?? 1) : 0);
}

const blend = (usual: number | undefined, newest: number): number =>
  Number((usual === undefined ? newest : usual + NEWEST_WEIGHT * (newest - usual)).toFixed(3));

const findLesson = ({ lessons }: Learning, kind: string, role: string): Lesson | undefined =>
  lessons.find((lesson) => lesson.kind === kind && lesson.role === role);

function lessonFor(learning: Learning, kind: string, role: string): Lesson {
  const lesson = findLesson(learning, kind, role) ?? newLesson(kind, role);
  if (!learning.lessons.includes(lesson)) learning.lessons.push(lesson);
  return lesson;
}
