// What Main has found out about a tree, and what workers have said of it.
import * as z from 'zod';
import { evidenceSchema, findingSchema, noteSchema } from '../../base/contract.ts';
import { accessSchema, count, flag, hash, list, names } from './values.ts';

/** A change to a test, or to what a gate runs, that a reviewing role must answer. */
const changedCheckSchema = z.object({
  id: z.string(),
  path: z.string(),
  why: z.string(),
  /** It was seen earlier in this step, and a comparison with the base may not show it. */
  inStep: flag,
});

export const candidateSchema = z.object({
  tree: hash,
  files: count,
  added: count,
  removed: count,
  /** A digest of the targets, globs and gates that it was measured against. */
  rules: z.string().optional(),
  /** Digests of its changes to source and to tests, if it has any, and whether some of that source can be mutated. */
  source: z.string().optional(),
  tests: z.string().optional(),
  isMutable: z.boolean().optional(),
  checks: list(changedCheckSchema),
  /** What must never land, such as a key or a conflict marker. */
  flaws: names,
  /** The first path found for each kind of blast radius. */
  blast: list(z.object({ kind: z.string(), path: z.string() })),
});

export const gateResultSchema = z.object({
  command: z.string(),
  /** Set if the command is that of a service which did not get ready. */
  service: z.string().optional(),
  /** `known` is red with no failure but those that the user has accepted. */
  status: z.enum(['green', 'flaky', 'known', 'red', 'timeout', 'unusable']),
  ms: z.number(),
  log: z.string(),
  /** The runner's own failing lines. */
  excerpt: z.string().optional(),
  /** It ran where no worker has written and no earlier tree has been. Only such a result lets a step land. */
  clean: z.boolean().optional(),
  /** A digest of the plan and the decisions in the tree that it ran on. */
  memory: z.string().optional(),
  /** How many tests ran, if a runner said. */
  tests: z.number().optional(),
  /** The tests that failed, if they are all that is wrong. */
  failing: z.array(z.string()).optional(),
  /** Says which tests ran on the base and no longer do. */
  vanished: z.string().optional(),
  /** It finds fault with a memory file. */
  inMemory: z.boolean().optional(),
  /** It failed while something else ran, or has yet to be tried again. */
  overlapped: z.boolean().optional(),
  unconfirmed: z.boolean().optional(),
  /** What it seems to have wanted, and did not get. */
  denied: accessSchema.optional(),
});

/** Where Main found the ref: in the diff, elsewhere in the candidate, among the gates or artifacts, or only set aside. */
const proofSchema = evidenceSchema.extend({ found: z.enum(['diff', 'tree', 'gate', 'artifact', 'aside']) });

/** A pass. Other verdicts become findings and facts. */
export const handoffSchema = z.object({
  run: z.string(),
  role: z.string(),
  summary: z.string(),
  evidence: list(proofSchema),
  findings: list(findingSchema),
  note: noteSchema.optional(),
  builtOn: z.object({ card: z.string(), candidate: hash, handoff: z.string().optional() }),
  digest: z.string(),
  /** The candidate that the verdict stands for: the one it was given on, carried over harmless changes. */
  holdsFor: hash,
});

export type Candidate = z.infer<typeof candidateSchema>;
export type ChangedCheck = z.infer<typeof changedCheckSchema>;
export type GateResult = z.infer<typeof gateResultSchema>;
export type Proof = z.infer<typeof proofSchema>;
export type Handoff = z.infer<typeof handoffSchema>;
