// What STATE.yaml holds for the user's review.

import * as z from 'zod';
import { lastCall } from '../../base/last-call.ts';
import { flag, hash, list } from './values.ts';

/** A step's commit, kept until the user has reviewed all and another lands. */
const landedStepSchema = z.object({
  step: z.string(),
  title: z.string(),
  commit: hash,
  /** Why it needs an eye. A kind that is not known is passed over. */
  reasons: list(z.object({ kind: z.string(), text: z.string(), count: z.number().optional() })),
  reviewed: flag,
});

const readLandings = lastCall((text: string): LandedStep[] | undefined => {
  try {
    return text.split('\n').flatMap((line) => (line.trim() ? landedStepSchema.parse(JSON.parse(line)) : []));
  } catch {
    return undefined;
  }
});

/** One text, with a line of JSON for each. As a list, it would slow every write of a long plan that nobody reviews. */
export const landingsSchema = z
  .string()
  .refine(readLandings, 'each line must be a JSON object with a step, a title and a commit')
  .default('');

export const decodeLandings = (text: string): LandedStep[] => [...(readLandings(text) ?? [])];

export const encodeLandings = (landings: LandedStep[]): string =>
  landings
    .map(({ reasons, reviewed, ...named }) => ({
      ...named,
      ...(reasons.length > 0 && { reasons }),
      ...(reviewed && { reviewed }),
    }))
    .map((lean) => `${JSON.stringify(lean)}\n`)
    .join('');

export const codeLineSchema = z.object({
  path: z.string(),
  /** In the new file. For a line that was removed, it is the line that follows. */
  line: z.number().int().min(0),
  removed: z.boolean().optional(),
  /** The line's text, and the commit or tree that has it there. Work that is still being written has none. */
  code: z.string().optional(),
  on: hash.optional(),
});

/** Without a place, it is about the whole step. Until it is sent, it is a draft. */
export const commentSchema = z.object({
  step: z.string(),
  title: z.string(),
  text: z.string(),
  place: codeLineSchema.optional(),
  sent: flag,
  /** The reviewer on the forge who wrote it, if the user did not. */
  by: z.string().optional(),
});

export type LandedStep = z.infer<typeof landedStepSchema>;
export type CodeLine = z.infer<typeof codeLineSchema>;
export type Comment = z.infer<typeof commentSchema>;
