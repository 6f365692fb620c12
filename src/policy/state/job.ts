// What STATE.yaml holds of every piece of work in flight. Each kind of job adds its own fields.

import * as z from 'zod';
import { attemptSchema, openFindingSchema } from './attempt.ts';
import { councilSchema } from './council.ts';
import { reportSchema } from './errand.ts';
import { setbackFields } from './setbacks.ts';
import { count, hash, list, names, newOfKind, spentSchema } from './values.ts';

export const cardMarkSchema = z.object({ digest: z.string(), title: z.string(), work: names, wording: z.string() });

/** A judge's no, and the trees that it stands against. */
export const objectionSchema = z.object({
  role: z.string(),
  trees: list(hash),
  findings: list(openFindingSchema),
  /** Set if it objects to nothing but this commit message. */
  message: z.string().optional(),
});

export const raceSchema = z.object({
  at: z.number(),
  role: z.string(),
  /** A digest of the role's primary. The winner keeps its own slot until the user changes that. */
  primary: z.string(),
  /** The attempts that have left the race, as they were then. Any of them can be taken up again. */
  racers: list(attemptSchema),
  /** `why` goes on from "since". The `best` is the best of racers of which none was green. */
  winner: z.object({ racer: z.number(), as: z.enum(['green', 'best', 'taken']), why: z.string() }).optional(),
});

export const jobFields = {
  /** The ID of its card or errand. */
  id: z.string(),
  openedAt: z.number(),
  branch: z.string(),
  /** Its card, as it last saw it. */
  card: cardMarkSchema.optional(),
  /** Its roles beyond those of a profile, which only a step has. */
  addedRoles: names,
  /** The failures that count towards `limits.attempts`, and a signature for each. */
  failureCount: count,
  failures: names,
  /** Those before the user last gave it a new start. */
  failuresForgiven: count,
  ...setbackFields,
  /** What stages that plan have laid down or, for a release, the notes that were sent back. */
  briefs: list(z.object({ role: z.string(), text: z.string(), requirements: names })),
  /** Reports that are not yet in DECISIONS.md. */
  unfiled: list(reportSchema),
  /** The council in session, and the roles whose council has had its say. */
  council: councilSchema.optional(),
  convened: names,
  objections: list(objectionSchema),
  /** The user's words for this job's workers, apart from those on its card. */
  notes: names,
  spent: spentSchema,
  /** What had been spent when the user last renewed the job's budget. */
  budgetFrom: spentSchema,
  /** Several only in a race, each with a lane of its own. Once that is decided, the first is the winner. */
  attempts: z.tuple([attemptSchema], attemptSchema),
};

export type Objection = z.infer<typeof objectionSchema>;
export type Winner = NonNullable<Race['winner']>;
export type Race = z.infer<typeof raceSchema>;

export const newJob = <Name extends string, Fields extends z.ZodRawShape>(
  kind: { name: Name; fields: Fields },
  given: z.input<z.ZodObject<typeof jobFields & Fields>>,
) => newOfKind(kind, jobFields, given);
