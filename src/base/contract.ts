// What a run gives back, whichever harness it ran on.
import * as z from 'zod';

export const verdictSchema = z.enum(['pass', 'revise', 'block']);

export const evidenceSchema = z.object({ id: z.string(), ref: z.string(), note: z.string().default('') });

export const findingSchema = z.object({
  ids: z.array(z.string()).default([]),
  ref: z.string().optional(),
  problem: z.string(),
  fix: z.string().optional(),
});

export const resultSchema = z.object({
  verdict: verdictSchema,
  summary: z.string(),
  evidence: z.array(evidenceSchema).default([]),
  findings: z.array(findingSchema).default([]),
  question: z.string().optional(),
  commit: z.string().optional(),
});

/** Totals for a run so far. A figure that the harness did not report is absent, never zero. */
export const usageSchema = z.object({
  /** Cached tokens included. */
  inputTokens: z.number().optional(),
  cachedTokens: z.number().optional(),
  /** Reasoning included. */
  outputTokens: z.number().optional(),
  /** US dollars. */
  cost: z.number().optional(),
  /** The size of the latest request. */
  contextTokens: z.number().optional(),
  contextWindow: z.number().optional(),
});

export const failureClassSchema = z.enum([
  'login',
  'billing',
  'usage-limit',
  'rate-limit',
  'overload',
  'network',
  'unknown-model',
  'context-overflow',
  'stall',
  'not-installed',
  'crash',
]);

export const failureSchema = z.object({
  class: failureClassSchema,
  /** The provider's own words. */
  message: z.string(),
  /** Milliseconds since the epoch. */
  resetAt: z.number().optional(),
});

export type Verdict = z.infer<typeof verdictSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type WorkerResult = z.infer<typeof resultSchema>;
export type Usage = z.infer<typeof usageSchema>;
export type FailureClass = z.infer<typeof failureClassSchema>;
export type Failure = z.infer<typeof failureSchema>;

export type Outcome =
  | { kind: 'result'; result: WorkerResult }
  /** It ended without a valid result, or was ended for silence or for its time limit. */
  | { kind: 'no-result'; cause: string }
  | { kind: 'failure'; failure: Failure }
  /** It was told to stop, or its process vanished. */
  | { kind: 'interrupted' };

export const totalTokens = ({ inputTokens, outputTokens }: Usage): number | undefined =>
  inputTokens === undefined && outputTokens === undefined ? undefined : (inputTokens ?? 0) + (outputTokens ?? 0);
