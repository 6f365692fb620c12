// What has gone wrong for the workers on a job. In a race each racer has its own, so that none learns of another's.
import * as z from 'zod';
import { count, flag, list, names } from './values.ts';

/** What a failure taught: the approach, what was observed, and why it failed. */
const factSchema = z.object({
  role: z.string(),
  approach: z.string(),
  observed: z.string(),
  why: z.string(),
  /** The role's run ended without a result that could be used. */
  noResult: z.boolean().optional(),
});

export const failoverSchema = z.object({
  /** Model failures since a model last gave a result. */
  faults: count,
  /** The runs since then that failed after they had been paid for. */
  paid: count,
  /** The question that they raised. If the model answers and fails again, it comes back under the same ID. */
  outage: z.object({ question: z.string(), role: z.string() }).optional(),
  /** Whether the slot in use has had its one quick retry, which is not before the time given. */
  retried: flag,
  notBefore: z.number().optional(),
  /** Roles that the user allowed on their backup for this job, and those on it now. */
  backupAllowed: names,
  onBackup: names,
});

/** What a worker did against a convention: a command that it used, or a file that was set aside. */
const breachSchema = z.object({
  role: z.string(),
  kind: z.enum(['command', 'file']),
  what: z.string(),
  rule: z.string(),
});

export const setbackFields = {
  missingResults: count,
  failover: failoverSchema.prefault({}),
  breaches: list(breachSchema),
  facts: list(factSchema),
};

export type Fact = z.infer<typeof factSchema>;
export type Setbacks = z.infer<z.ZodObject<typeof setbackFields>>;

export const setbacksOf = ({ job, attempt }: { job: Setbacks; attempt?: { racer?: Setbacks } }): Setbacks =>
  attempt?.racer ?? job;
