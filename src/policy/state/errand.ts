// The part of STATE.yaml for work that is no step: planning, consulting, talking and releasing.

import * as z from 'zod';
import { findingSchema, verdictSchema } from '../../base/contract.ts';
import { DUTIES } from '../../config/types.ts';
import { count, flag, list, names, newOfKind } from './values.ts';

export const reportSchema = z.object({
  role: z.string(),
  duty: z.enum(DUTIES).optional(),
  verdict: verdictSchema,
  summary: z.string(),
  text: z.string(),
  findings: list(findingSchema),
  at: z.number(),
  /** The digest of the card that it answers. */
  card: z.string().optional(),
  /** Its entry in DECISIONS.md, once it has one. */
  saved: z.string().optional(),
  /** The user has seen its objections, and lets the errand go on. */
  heard: flag,
});

/** A report that is kept out of git, and the job that it is about. */
export const auditSchema = reportSchema.extend({ step: z.string() });

export const seenSchema = z.record(z.string(), z.string());

/** Cards and decisions are Markdown, as the user reads and edits them. */
export const proposalSchema = z.object({
  summary: z.string(),
  cards: z.string(),
  decisions: z.string().default(''),
  /** The unfinished cards that it rewrites, and those that it skips. */
  replaces: names,
  drops: names,
  /** What its author saw of those. */
  seen: seenSchema.optional(),
  /** For a project that has no gates yet. */
  setup: z.string().optional(),
  gates: names,
  /** Those that it wanted for a project that has its own. */
  unused: names,
});

const partSchema = z.object({ role: z.string(), duty: z.enum(DUTIES).optional() });

/** Those of every errand. Each kind adds its own. */
export const errandFields = {
  /** Such as `plan:1`, which no card can be called; or the ID of a card that asks only for a report. */
  id: z.string(),
  /** The user's words; for a release, its tag. */
  text: z.string(),
  at: z.number(),
  /** Who works on it, in order. */
  parts: z.tuple([partSchema], partSchema),
  /** The step that it is about, which waits for it. */
  about: z.string().optional(),
  /** For a side task, the role that asked for it. */
  by: z.string().optional(),
  paused: flag,
  reports: list(reportSchema),
};

export const conversationSchema = z
  .object({
    /** Stands for the turns that have been folded away. */
    checkpoint: z.string().default(''),
    folds: count,
    turns: list(z.object({ human: z.string(), main: z.string(), at: z.number() })),
    /** Of the latest turn. It is estimated where the harness does not report it. */
    context: z.object({ tokens: z.number(), window: z.number(), estimated: flag }).optional(),
  })
  .prefault({});

export type Part = z.infer<typeof partSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
export type Report = z.infer<typeof reportSchema>;
export type Audit = z.infer<typeof auditSchema>;
export type Conversation = z.infer<typeof conversationSchema>;

export const isErrandId = (id: string): boolean => id.includes(':');

export const newErrand = <Name extends string, Fields extends z.ZodRawShape>(
  kind: { name: Name; fields: Fields },
  given: z.input<z.ZodObject<typeof errandFields>>,
) => newOfKind(kind, errandFields, given);
