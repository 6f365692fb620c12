// What must not compile.
import type { Check } from '../../src/policy/checks/kind.ts';
import type { JobContext } from '../../src/policy/context.ts';
import type { Decision } from '../../src/policy/decision.ts';
import { askErrand } from '../../src/policy/errands/ask.ts';
import type { ErrandKind } from '../../src/policy/errands/kind.ts';
import { auditJob } from '../../src/policy/jobs/audit.ts';
import type { JobKind } from '../../src/policy/jobs/kind.ts';
import { ask } from '../../src/policy/questions/ask.ts';
import type { QuestionKind } from '../../src/policy/questions/kind.ts';
import { offerQuestion } from '../../src/policy/questions/step/offer.ts';
import { scopeQuestion } from '../../src/policy/questions/step/scope.ts';

// @ts-expect-error: a job that cannot say what comes next
export const job: JobKind<'audit'> = { name: 'audit', fields: {}, onResult: auditJob.onResult };
// @ts-expect-error: a kind of job that is not listed
export type Unlisted = JobKind<'smoke'>;

const { onResult: _, ...withoutResult } = askErrand;
// @ts-expect-error: an errand that cannot read its result
export const errand: ErrandKind<'ask'> = withoutResult;

// @ts-expect-error: a check that cannot hold a step
export const check: Check<'size'> = { name: 'size', rank: 1 };

const { widen, refuse } = scopeQuestion.options;
const about = { name: 'new', fields: {}, title: 'New', holds: 'job' } as const;
type New = QuestionKind<'new', 'widen' | 'refuse'>;
declare const option: New['options']['widen'];
export const unlisted: New = { ...about, options: { widen: option, refuse: option } };
// @ts-expect-error: an option that does nothing
export const unhandled: New = { ...about, options: { widen: option, refuse: { label: refuse.label } } };
// @ts-expect-error: a misspelt option
export const misspelt: typeof scopeQuestion.options = { ...scopeQuestion.options, widden: widen };

export function uses(context: JobContext): Decision {
  // @ts-expect-error: a kind of question that is not listed
  ask(context, unlisted, { text: 'Why?' });
  // @ts-expect-error: an offer is of a role
  ask(context, offerQuestion, { text: 'Why?' });
  // @ts-expect-error: only a step has a baseline
  context.job.baseline;
  // @ts-expect-error: an errand may have no card
  context.card.targets;
  // @ts-expect-error: a check that is not listed
  return { type: 'trial', check: 'size', tree: 'a', commands: [], mode: 'clean', reason: 'Why not.' };
}
