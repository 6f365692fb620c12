import type * as z from 'zod';
import type { ContextFor, JobContext } from '../context.ts';
import type { Decision } from '../decision.ts';
import type { Given } from '../stages/verdict.ts';
import type { jobFields } from '../state/job.ts';
import { type EntryOf, type NoFields, tableOf } from '../state/values.ts';
import * as all from './all.ts';

interface JobRules<Context> {
  /** What comes next for an attempt that has a lane, no live run and nothing in its way. */
  next(context: Context): Decision;
  /** What may start while its runs are live. */
  beside?(context: Context): Decision[];
  /** Changes a draft. Gives the reason if the result cannot be used. */
  onResult(context: Context, given: Given): string | undefined;
}

/** One kind of work in flight. `all.ts` lists them. */
export interface JobKind<Name extends Job['kind'], Fields extends z.ZodRawShape = NoFields>
  extends JobRules<ContextFor<Name>> {
  name: Name;
  /** What STATE.yaml holds of it beside `jobFields`. */
  fields: Fields;
}

export type AnyJobKind = JobRules<JobContext>;

export type Job = EntryOf<typeof all, typeof jobFields>;
export type StepJob = Extract<Job, { kind: 'step' }>;

export const kindOfJob = tableOf<AnyJobKind>(Object.values(all));
