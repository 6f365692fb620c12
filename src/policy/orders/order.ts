// All that the user can tell Main, whether from the command line or the dashboard.

import * as z from 'zod';
import { ERRAND_KINDS } from '../errands/kind.ts';
import { destinationSchema, issueSchema, pullSchema } from '../state/forge.ts';
import { objectionSchema, raceSchema } from '../state/job.ts';
import { codeLineSchema } from '../state/review.ts';
import { list, names } from '../state/values.ts';

export const BACKUP_USES = ['on', 'off', 'always', 'never'] as const;

const step = z.string();
const words = z.string();

export const orderSchema = z.discriminatedUnion('type', [
  /** `anew` is a new `run`, rather than the going on that follows an answer. */
  z.object({ type: z.literal('resume'), anew: z.boolean(), until: step.optional(), watch: z.boolean().optional() }),
  z.object({ type: z.literal('pause'), now: z.boolean() }),
  z.object({ type: z.literal('answer'), id: z.string(), option: z.string(), words }),
  z.object({ type: z.literal('backup'), role: z.string(), use: z.enum(BACKUP_USES), words }),
  z.object({ type: z.literal('stop'), step }),
  z.object({ type: z.literal('note'), step, words }),
  z.object({ type: z.literal('set-status'), step, status: z.enum(['skipped', 'parked', 'open']), words }),
  z.object({ type: z.literal('reject'), step, words }),
  z.object({ type: z.literal('comment'), step, place: codeLineSchema, words }),
  z.object({ type: z.literal('send-back'), step, words }),
  z.object({ type: z.literal('mark'), commits: z.array(z.string()), reviewed: z.boolean() }),
  z.object({ type: z.literal('restore'), step, commit: z.string() }),
  z.object({ type: z.literal('rewind'), step, words, yes: z.boolean().optional() }),
  /** `landed` is what STATE.yaml has forgotten of a step that has landed. `yes` is as for a rewind. */
  z.object({
    type: z.literal('take'),
    step,
    racer: z.number(),
    yes: z.boolean().optional(),
    landed: z.object({ race: raceSchema, objections: list(objectionSchema), widened: names }).optional(),
  }),
  z.object({
    type: z.literal('errand'),
    kind: z.enum(ERRAND_KINDS.map(({ name }) => name)),
    words,
    role: z.string().optional(),
    step: step.optional(),
    audit: z.boolean().optional(),
  }),
  z.object({ type: z.literal('errands'), step, alone: z.boolean() }),
  z.object({ type: z.literal('amend'), id: z.string(), words }),
  z.object({
    type: z.literal('add'),
    words,
    role: z.string().optional(),
    profile: z.string().optional(),
    target: z.string().optional(),
    gate: z.string().optional(),
    after: z.string().optional(),
  }),
  z.object({ type: z.literal('issue'), issue: issueSchema, destination: destinationSchema }),
  /** Without a `wish`, it is about the pull request that is followed. */
  z.object({
    type: z.literal('pull'),
    wish: destinationSchema.extend({ branch: z.string(), unmade: pullSchema.shape.unmade }).optional(),
    yes: z.boolean().optional(),
    questions: z.boolean().optional(),
    alone: z.boolean(),
  }),
  z.object({ type: z.literal('stop-pull') }),
  z.object({ type: z.literal('decide'), title: z.string(), words }),
]);

/** `text` is the sentence that the journal gets. `errand` is the ID of the errand that the order gave. */
export interface Reply {
  text: string;
  errand?: string;
}

export type Order = z.infer<typeof orderSchema>;
export type OrderOf<Type extends Order['type']> = Order & { type: Type };
