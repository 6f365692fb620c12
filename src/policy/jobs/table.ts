import type { jobFields } from '../state/job.ts';
import type { OfKind } from '../state/values.ts';
import { tableOf } from '../state/values.ts';
import * as all from './all.ts';
import type { AnyJobKind } from './kind.ts';

type Kinds = typeof all;

export type Job = {
  [Key in keyof Kinds]: OfKind<Kinds[Key]['name'], typeof jobFields, Kinds[Key]['fields']>;
}[keyof Kinds];
export type StepJob = Extract<Job, { kind: 'step' }>;

export const kindOfJob = tableOf<AnyJobKind>(Object.values(all));
