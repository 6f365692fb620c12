// The part of STATE.yaml for what the Human is asked.
import * as z from 'zod';
import { failureSchema } from '../base/contract.ts';
import { slotSchema } from '../config/slot.ts';
import { accessSchema, failuresSchema, flag, hash } from './state-values.ts';

export const questionSchema = z.object({
  id: z.string(),
  kind: z.enum([
    'model-failure',
    'baseline',
    'blocked',
    'dispute',
    'limit',
    'no-result',
    'empty-change',
    'scope',
    'gate',
    'service',
    'landing',
    'card',
    'repository',
    'budget',
    'stopped',
    'error',
    'offer',
    'planning',
    'plan',
    'design',
    'findings',
    'command',
    'not-ready',
    'release',
    'topics',
    'council',
    'settings',
    'unread',
    'sandbox',
    'access',
  ]),
  step: z.string(),
  role: z.string().optional(),
  text: z.string(),
  options: z.array(z.string()).min(1),
  askedAt: z.number(),
  /** For a model failure: what failed, how the role's slots were set at the time, and when it is tried again. */
  outage: failureSchema.extend({ slot: slotSchema, backup: flag, setting: z.string(), retryAt: z.number() }).optional(),
  /** For git settings that changed during a run: what they were. No value means that the key was not set. */
  settings: z
    .array(z.object({ key: z.string(), value: z.string().optional(), global: z.boolean().optional() }))
    .optional(),
  /** For a red baseline: what becomes known if the Human goes on. */
  failures: failuresSchema.optional(),
  /** For settings that have lost gates: those gates. */
  gates: z.array(z.string()).optional(),
  /** What `grant` allows. */
  access: accessSchema.optional(),
  /** A specialist may be able to help. */
  stuck: z.boolean().optional(),
  /** The answer that a planner recommends to its own question. */
  recommended: z.string().optional(),
  /** The words after `pitwall` of a command that Main proposes. */
  argv: z.array(z.string()).optional(),
  /** For an offer that outlived its step: what landed. */
  landed: z.object({ branch: z.string(), base: hash, commit: hash }).optional(),
});

export type Question = z.infer<typeof questionSchema>;
