// What an attempt holds while it races.
import * as z from 'zod';
import { resultSchema } from '../../base/contract.ts';
import { slotSchema } from '../../config/models.ts';
import { setbackFields } from './setbacks.ts';
import { count, flag, list, names } from './values.ts';

/** One racer's code against the tests of the others. */
export const crossTestSchema = z.object({
  /** A digest of the trees and the gates. */
  of: z.string(),
  /** `failing` counts the tests, if a runner named them. */
  against: list(z.object({ racer: z.number(), passed: flag, failing: z.number().optional() })),
  /** The lines that it changes outside tests, and in them. */
  codeLines: count,
  testLines: count,
});

export const racerSchema = z.object({
  /** From 1. It says which of the team's slots it has. */
  number: z.number().int().min(1),
  /** That of its latest run. */
  slot: slotSchema.optional(),
  ...setbackFields,
  doubts: names,
  /** It ended without a pass, on the card and notes with this digest. A `block` is put to the user only if it wins. */
  out: z.object({ why: z.string(), card: z.string(), block: resultSchema.optional() }).optional(),
  crossTest: crossTestSchema.optional(),
  /** Once they are ranked: its place, and why it was not green. */
  place: z.number().optional(),
  shortfall: z.string().optional(),
});

export type Racer = z.infer<typeof racerSchema>;
export type CrossTest = z.infer<typeof crossTestSchema>;
