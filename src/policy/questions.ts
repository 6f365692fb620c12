import { clip, plainText } from '../base/text.ts';
import { MAIN } from '../config/models.ts';
import { isErrandId } from '../memory/errands.ts';
import type { Job } from '../memory/job.ts';
import type { Question } from '../memory/question.ts';
import type { State } from '../memory/state.ts';
import type { NewQuestion } from './events.ts';
import { jobOf, union, without } from './files.ts';

interface Kind {
  options: string[];
  /** It concerns its own step alone, so another may use the lane meanwhile. */
  freesLane?: true;
  /** Finding out whether it still applies costs no tokens, so a new `run` does. */
  rechecked?: true;
  /** The work goes on meanwhile. */
  holdsNothing?: true;
  /** Several can be open on one job. */
  several?: true;
}

const LEAVE = ['skip', 'park'];
const MAX_TEXT = 2000;

export const KINDS: Record<Question['kind'], Kind> = {
  'model-failure': { options: ['retry'] },
  baseline: { options: ['retry', 'continue', ...LEAVE], rechecked: true },
  blocked: { options: ['retry', ...LEAVE], freesLane: true },
  dispute: { options: ['keep', 'release', ...LEAVE], freesLane: true },
  limit: { options: ['retry', ...LEAVE], freesLane: true },
  'no-result': { options: ['retry', ...LEAVE] },
  'empty-change': { options: ['retry', 'accept', ...LEAVE], freesLane: true },
  scope: { options: ['widen', 'refuse', ...LEAVE], freesLane: true },
  gate: { options: ['retry', 'repair', ...LEAVE], freesLane: true },
  service: { options: ['retry', 'repair', ...LEAVE], freesLane: true, rechecked: true },
  landing: { options: ['retry', ...LEAVE], rechecked: true },
  card: { options: ['continue', 'drop'] },
  repository: { options: ['restore', 'keep'] },
  budget: { options: ['continue', 'park'], rechecked: true },
  stopped: { options: ['continue', ...LEAVE], rechecked: true },
  error: { options: ['retry', ...LEAVE], rechecked: true },
  offer: { options: ['accept', 'decline'], holdsNothing: true },
  planning: { options: ['accept', 'answer', 'drop'], freesLane: true, several: true },
  plan: { options: ['approve', 'revise', 'drop'], freesLane: true },
  design: { options: ['approve', 'revise', 'drop'], freesLane: true },
  findings: { options: ['cards', 'dismiss'], freesLane: true },
  command: { options: ['run', 'decline'], holdsNothing: true, several: true },
  'not-ready': { options: ['retry', 'continue', 'drop'], freesLane: true },
  release: { options: ['approve', 'revise', 'drop'], freesLane: true },
  topics: { options: ['approve', 'revise', 'drop'], freesLane: true },
  council: { options: ['retry', 'alone', ...LEAVE], freesLane: true },
  settings: { options: ['retry', 'accept'] },
  sandbox: { options: ['retry', 'without'] },
  access: { options: ['grant', 'refuse'] },
  unread: { options: ['retry', ...LEAVE], freesLane: true },
};

export const holds = (question: Question): boolean => !KINDS[question.kind].holdsNothing;

/** A model failure comes last, since it lets the job try again by the clock and no other question does. */
export const holdingQuestion = (state: State, step: string): Question | undefined =>
  state.questions
    .filter((question) => question.step === step && holds(question))
    .toSorted((a, b) => Number(Boolean(a.outage)) - Number(Boolean(b.outage)))[0];

/** Changes a draft of the state. A question of the same kind on the same step is brought up to date. Gives its ID. */
export function ask(state: State, step: string, now: number, fields: NewQuestion, formerId?: string): string {
  const earlier = state.questions.find(
    (each) => each.step === step && each.kind === fields.kind && each.role === fields.role && !KINDS[each.kind].several,
  );
  const { id, askedAt } = earlier ?? { id: formerId ?? `Q${++state.questionsAsked}`, askedAt: now };
  const job = jobOf(state, step);
  const { kind, options = optionsFor(fields, step, job), text, ...details } = fields;
  const question = { id, kind, step, text: clip(plainText(text), MAX_TEXT), options, askedAt, ...details };
  state.questions = earlier
    ? state.questions.map((each) => (each === earlier ? question : each))
    : [...state.questions, question];
  if (job) leaveLaneIfHeld(state, job);
  return id;
}

export function leaveLaneIfHeld({ questions }: State, job: Job): void {
  const isHeld = questions.some(({ step, kind }) => step === job.id && KINDS[kind].freesLane);
  if (isHeld && job.runs.length === 0) job.lane = undefined;
}

function optionsFor({ kind, role }: NewQuestion, step: string, job: Job | undefined): string[] {
  const { options } = KINDS[kind];
  // There is no card to leave, or it is done and stays so.
  if (options.includes('park') && (job?.kind === 'audit' || isErrandId(step)))
    return union(without(options, ...LEAVE), ['drop']);
  const heldByTest = job?.protectedTests.length && (kind === 'limit' || kind === 'blocked') && role !== MAIN;
  return heldByTest ? union(['retry', 'release'], options) : options;
}

export function withdraw(state: State, unwanted: (question: Question) => boolean): void {
  state.questions = state.questions.filter((question) => !unwanted(question));
}
