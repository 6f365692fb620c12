// One line of work on a job: a lane, a candidate, and all that was found out about it.

import * as z from 'zod';
import { findingSchema, noteSchema, verdictSchema } from '../../base/contract.ts';
import { slotSchema } from '../../config/models.ts';
import { SITTINGS } from './council.ts';
import { racerSchema } from './racer.ts';
import { candidateSchema, gateResultSchema, handoffSchema } from './results.ts';
import { mutantsSchema, oldSourceSchema } from './strength.ts';
import { count, flag, hash, list, names } from './values.ts';

/** The orders that end a run. */
const stopSchema = z.enum(['stop', 'pause', 'backup']);

// 0.1.0 stored these as sentences.
const STORED_STOPS = new Map<unknown, z.infer<typeof stopSchema>>([
  ['you stopped it', 'stop'],
  ['you paused', 'pause'],
  ['you chose the backup', 'backup'],
]);

const runSchema = z.object({
  id: z.string(),
  role: z.string(),
  slot: slotSchema,
  backup: flag,
  startedAt: z.number(),
  /** The digest of the card that it was given, and the IDs that it was asked to prove. */
  card: z.string(),
  proves: names,
  /** A key for each note that it was given. 0.1.0 did not record them. */
  heard: z.array(z.string()).optional(),
  /** The work has been sent back since it started, so its pass is worth nothing. */
  overtaken: z.boolean().optional(),
  /** Why it was launched, for people. */
  reason: z.string().default(''),
  stop: z.preprocess((stop) => STORED_STOPS.get(stop) ?? stop, stopSchema).optional(),
  /** For a run that may have others beside it: which of the attempt's lanes it has, and the candidate that it started on. */
  seat: z.number().int().min(0).optional(),
  on: hash.optional(),
  /** The handoff that such a run builds on or, for a member of a council, what it is asked for. */
  after: z.string().optional(),
  sitting: z.enum(SITTINGS).optional(),
  /** The number of the racer that it works for. */
  racer: z.number().optional(),
  /** The run whose result it is to put in form. */
  mends: z.string().optional(),
});

/** A result that could not be read: what was said, what is wrong with it, and the candidate that it is about. */
const slipSchema = z.object({
  run: runSchema,
  said: z.string(),
  verdict: verdictSchema.optional(),
  cause: z.string(),
  judged: hash,
});

export const summarySchema = z.object({ role: z.string(), summary: z.string() });

export const trialResultsSchema = z.object({ tree: hash, results: list(gateResultSchema) });

/** `repeats` counts the times that it has come back. */
export const openFindingSchema = findingSchema.extend({
  role: z.string(),
  repeats: z.number().optional(),
  /** It is from before the job, as a comment or a red check is. `role` is who checks it, and not who found it. */
  carried: z.boolean().optional(),
});

export const attemptSchema = z.object({
  /** Tells it from the job's other attempts. */
  number: z.number().int().min(1).default(1),
  racer: racerSchema.optional(),
  base: hash,
  /** Absent while it waits and another may use the lane. */
  lane: z.number().int().min(1).optional(),
  runs: list(runSchema),
  /** The role whose last run left work without an accepted verdict. */
  unfinished: z.string().optional(),
  candidate: candidateSchema,
  /** The trees that had the same code, before tests were added to it or its base moved. */
  formerTrees: list(hash),
  /** By check, its latest results and the tree that they are for. */
  trials: z.record(z.string(), trialResultsSchema.optional()).default({}),
  /** How much its tests notice. `mutantsOf` and `oldSourceOf` give these only while they hold. */
  mutants: mutantsSchema.optional(),
  oldSource: oldSourceSchema.optional(),
  /** Without `why`, as out of scope. A path that ends in a slash stands for what is in that folder. */
  setAside: list(z.object({ run: z.string(), role: z.string(), paths: names, why: z.string().optional() })),
  /** The candidate with the last writer's out-of-scope changes, until it is known whether they are needed. */
  wider: z
    .object({
      role: z.string(),
      paths: names,
      candidate: candidateSchema,
      /** Half of a rename is among them, so green gates do not show that the step can do without. */
      needed: flag,
    })
    .optional(),
  /** Files written by a role that writes tests, and those among them that the gates have yet to judge. */
  writtenTests: names,
  newTests: names,
  /** Test files that showed a fault. The repairing role may not change them. */
  protectedTests: names,
  disputed: names,
  /** Tests that were written before the code have been seen to fail. */
  seenRed: flag,
  /** The note of the latest result that was no pass. */
  noteBack: z.object({ role: z.string(), note: noteSchema }).optional(),
  conflicts: names,
  /** The digest of the card for which the user said that no change is needed. */
  emptyAccepted: z.string().optional(),
  /** It is to be put aside and kept: for good, or for a new attempt in its place. */
  dropped: flag,
  startOver: flag,
  /** It is to be moved onto the branch's tip before it goes on, with the changes of a kept commit if one is named. */
  catchUp: flag,
  restore: hash.optional(),
  slips: list(slipSchema),
  /** What its writers have said of their work, run by run. */
  summaries: list(summarySchema),
  handoffs: list(handoffSchema),
  /** The passes that the latest objection took back, in case the user overrules it. */
  undone: list(handoffSchema),
  /** The keys of the notes that its builder has worked from. */
  heard: names,
  findings: list(openFindingSchema),
  message: z
    .object({ text: z.string().optional(), byHuman: flag, refusal: z.string().optional(), refusals: count })
    .prefault({}),
});

export type Attempt = z.infer<typeof attemptSchema>;
export type OpenFinding = z.infer<typeof openFindingSchema>;
export type Slip = z.infer<typeof slipSchema>;
export type Wider = NonNullable<Attempt['wider']>;
export type Run = z.infer<typeof runSchema>;

export const newAttempt = (fields: z.input<typeof attemptSchema>): Attempt => attemptSchema.parse(fields);
