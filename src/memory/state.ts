// The schema of STATE.yaml. Paths are relative to the project's folder; times are milliseconds since the epoch.
import * as z from 'zod';
import { findingSchema } from '../base/contract.ts';
import { auditSchema, conversationSchema, errandSchema } from './errands.ts';
import { jobSchema } from './job.ts';
import { questionSchema } from './question.ts';
import { learningSchema } from './routes.ts';
import { accessSchema, count, failuresSchema, flag, hash, list, names, spentSchema } from './state-values.ts';

export const STATE_VERSION = 1;

export const stateSchema = z.object({
  version: z.literal(STATE_VERSION),
  /** The real path of `.pitwall/` when this was written. */
  project: z.string().optional(),
  paused: flag,
  /** The engine was started for an errand, so the steps wait for `pitwall run`. */
  onlyErrands: flag,
  /** No step opens once this one has landed. */
  until: z.string().optional(),
  /** `run --watch`: the engine stays up when there is nothing to do. */
  watching: flag,
  /** With several lanes, the step that was last given the turn to land. */
  turnToLand: z.string().optional(),
  /** The last commit that Pitwall landed, whose gates are known to be green. */
  landed: hash.optional(),
  /** The failures on the branch that the Human has accepted, and the gates that are flaky there. */
  known: failuresSchema.default([]),
  flaky: names,
  /** The access that the Human has refused, which is not asked for again. */
  refused: accessSchema.optional(),
  /** Roles that may use their backup whenever their primary fails, and roles that the Human has switched to it. */
  backupAlways: names,
  onBackup: names,
  /** Since the last `pitwall run`. */
  spent: spentSchema,
  /** What a step's next job starts with: open findings, what the Human has said and allowed, and kept work. */
  reopened: list(
    z.object({
      step: z.string(),
      findings: list(findingSchema),
      notes: names,
      widened: names,
      protectedTests: z.array(z.string()).optional(),
      seenRed: z.boolean().optional(),
      baseline: z.literal('waived').optional(),
      restore: hash.optional(),
    }),
  ),
  errandsGiven: count,
  errands: list(errandSchema),
  /** Reports that name unfixed weaknesses, and so stay out of git. */
  audits: list(auditSchema),
  conversation: conversationSchema,
  learning: learningSchema,
  jobs: list(jobSchema),
  questionsAsked: count,
  questions: list(questionSchema),
});

export type State = z.infer<typeof stateSchema>;
export type KnownFailures = State['known'];
export type Spent = z.infer<typeof spentSchema>;

export const emptyState = (): State => stateSchema.parse({ version: STATE_VERSION });
