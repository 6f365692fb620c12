// The schema of STATE.yaml. Paths are relative to the project's folder; times are milliseconds since the epoch.

import * as z from 'zod';
import { findingSchema } from '../../base/contract.ts';
import * as errandKinds from '../errands/all.ts';
import type { Errand } from '../errands/kind.ts';
import type { Job } from '../jobs/kind.ts';
import * as questionKinds from '../questions/all.ts';
import { questionFields } from '../questions/kind.ts';
import type { Question } from '../questions/table.ts';
import { summarySchema } from './attempt.ts';
import { auditSchema, conversationSchema, errandFields } from './errand.ts';
import { forgeSchema } from './forge.ts';
import { cardMarkSchema, objectionSchema, raceSchema } from './job.ts';
import { queueSchema } from './queue.ts';
import { commentSchema, decodeLandings, encodeLandings, type LandedStep, landingsSchema } from './review.ts';
import { learningSchema } from './routes.ts';
import { decodeJob, encodeJob, storedJobSchema } from './stored-job.ts';
import { accessSchema, byKind, count, failuresSchema, flag, hash, list, names, spentSchema } from './values.ts';

export const STATE_VERSION = 1;

/** As the file holds it. */
export const storedStateSchema = z.object({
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
  queue: queueSchema,
  /** The last commit that Pitwall landed, whose gates are known to be green. */
  landed: hash.optional(),
  /** The failures on the branch that the user has accepted, and the gates that are flaky there. */
  known: failuresSchema.default([]),
  flaky: names,
  /** The access that the user has refused, which is not asked for again. */
  refused: accessSchema.optional(),
  /** Roles that may use their backup whenever their primary fails, and roles that the user has switched to it. */
  backupAlways: names,
  onBackup: names,
  /** The branches on which the user wants steps built that have landed on another. */
  rebuildsOn: names,
  /** Since the last `pitwall run`. */
  spent: spentSchema,
  /** What a step's next job starts with: open findings, what the user has said and allowed, and kept work. */
  reopened: list(
    z.object({
      step: z.string(),
      /** The card that it is for. */
      card: cardMarkSchema.optional(),
      findings: list(findingSchema),
      objections: list(objectionSchema),
      notes: names,
      summaries: list(summarySchema),
      widened: names,
      protectedTests: z.array(z.string()).optional(),
      seenRed: z.boolean().optional(),
      baseline: z.literal('waived').optional(),
      restore: hash.optional(),
      /** The candidate that was kept. */
      tree: hash.optional(),
      /** Its latest race, and the racers that the next job goes on with. */
      race: raceSchema.optional(),
      racers: z.array(z.number()).optional(),
    }),
  ),
  errandsGiven: count,
  errands: list(byKind<Errand>(Object.values(errandKinds), errandFields)),
  /** What workers could not check, or want a person to see. It stays when its step lands. */
  doubts: list(z.object({ step: z.string(), title: z.string(), role: z.string(), text: z.string() })),
  /** The landings that wait for the user's review or have just had it, oldest first, and the user's comments. */
  review: landingsSchema,
  comments: list(commentSchema),
  /** Reports that name unfixed weaknesses, and so stay out of git. */
  audits: list(auditSchema),
  conversation: conversationSchema,
  learning: learningSchema,
  forge: forgeSchema,
  jobs: list(storedJobSchema),
  questionsAsked: count,
  questions: list(byKind<Question>(Object.values(questionKinds), questionFields)),
});

type StoredState = z.infer<typeof storedStateSchema>;

export type State = Omit<StoredState, 'jobs' | 'review'> & { jobs: Job[]; review: LandedStep[] };
export type KnownFailures = State['known'];
export type Spent = z.infer<typeof spentSchema>;

export const decodeState = (stored: StoredState): State => ({
  ...stored,
  jobs: stored.jobs.map(decodeJob),
  review: decodeLandings(stored.review),
});

export const encodeState = (state: State): StoredState =>
  storedStateSchema.parse({ ...state, jobs: state.jobs.map(encodeJob), review: encodeLandings(state.review) });

export const emptyState = (): State => decodeState(storedStateSchema.parse({ version: STATE_VERSION }));
