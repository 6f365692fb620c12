// The part of STATE.yaml for one piece of work in flight.
import * as z from 'zod';
import { evidenceSchema, findingSchema, noteSchema } from '../base/contract.ts';
import { slotSchema } from '../config/slot.ts';
import { councilSchema, SITTINGS } from './council.ts';
import { reportSchema } from './errands.ts';
import { routeSchema } from './routes.ts';
import { accessSchema, count, flag, hash, list, names, spentSchema } from './state-values.ts';

/** A change to a test, or to what a gate runs, that a reviewing role must answer. */
const checkSchema = z.object({
  id: z.string(),
  path: z.string(),
  why: z.string(),
  /** It was seen earlier in this step, and a comparison with the base may not show it. */
  inStep: flag,
});

const candidateSchema = z.object({
  tree: hash,
  files: count,
  added: count,
  removed: count,
  /** A digest of the targets, globs and gates that it was measured against. */
  rules: z.string().default(''),
  checks: list(checkSchema),
  /** What must never land, such as a key or a conflict marker. */
  flaws: names,
  /** The first path found for each kind of blast radius. */
  blast: list(z.object({ kind: z.string(), path: z.string() })),
});

const gateResultSchema = z.object({
  command: z.string(),
  /** Set if the command is that of a service which did not get ready. */
  service: z.string().optional(),
  /** `known` is red with no failure but those that the Human has accepted. */
  status: z.enum(['green', 'flaky', 'known', 'red', 'timeout', 'unusable']),
  ms: z.number(),
  log: z.string(),
  /** The runner's own failing lines. */
  excerpt: z.string().optional(),
  /** It ran where no worker has written and no earlier tree has been. Only such a result lets a step land. */
  clean: z.boolean().optional(),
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
const handoffSchema = z.object({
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

/** What an earlier attempt taught: approach, what was observed, why it failed. */
const factSchema = z.object({ role: z.string(), approach: z.string(), observed: z.string(), why: z.string() });

const runSchema = z.object({
  id: z.string(),
  role: z.string(),
  slot: slotSchema,
  backup: flag,
  startedAt: z.number(),
  /** The digest of the card that it was given, and the IDs that it was asked to prove. */
  card: z.string(),
  proves: names,
  /** Why it was launched, and why it has been told to stop. */
  reason: z.string().default(''),
  stop: z.string().optional(),
  /** For a run that may have others beside it: which of the job's lanes it has, and the candidate that it started on. */
  seat: z.number().int().min(0).optional(),
  on: hash.optional(),
  /** The handoff that such a run builds on or, for a member of a council, what it is asked for. */
  after: z.string().optional(),
  sitting: z.enum(SITTINGS).optional(),
});

export const jobSchema = z.object({
  /** The ID of its card or errand. */
  id: z.string(),
  /** An audit judges a step that has already landed. Only a step lands anything. */
  kind: z.enum(['step', 'audit', 'errand']).default('step'),
  openedAt: z.number(),
  branch: z.string(),
  base: hash,
  /** Absent while it waits and another job may use the lane. */
  lane: z.number().int().min(1).optional(),
  /** Whether setup and the project's gates were green before any work, or the Human said to go on. */
  baseline: z.enum(['due', 'green', 'waived']).default('due'),
  /** Why an unreviewed profile became `standard`. */
  escalated: z.string().optional(),
  /** Roles that were offered, and those that the Human added. */
  offered: names,
  addedRoles: names,
  attempts: count,
  /** One signature for each attempt counted. */
  failures: names,
  missingResults: count,
  /** Model failures since a model last gave a result. */
  faults: count,
  /** The question that they raised. If the model answers and fails again, it comes back under the same ID. */
  outage: z.object({ question: z.string(), role: z.string() }).optional(),
  /** Whether the slot in use has had its one quick retry, which is not before the time given. */
  retried: flag,
  notBefore: z.number().optional(),
  /** Roles that the Human allowed on their backup for this step, and those on it now. */
  backupAllowed: names,
  onBackup: names,
  runs: list(runSchema),
  /** The role whose last run left work without an accepted verdict. */
  unfinished: z.string().optional(),
  candidate: candidateSchema,
  /** Results for one tree. */
  gates: z.object({ tree: hash, results: list(gateResultSchema) }).optional(),
  /** Without `why`, as out of scope. A path that ends in a slash stands for what is in that folder. */
  setAside: list(z.object({ run: z.string(), role: z.string(), paths: names, why: z.string().optional() })),
  /** What workers did against a convention: a command that they used, or a file that was set aside. */
  breaches: list(z.object({ role: z.string(), kind: z.enum(['command', 'file']), what: z.string(), rule: z.string() })),
  /** The candidate with the last writer's out-of-scope changes, until it is known whether they are needed. */
  wider: z
    .object({
      role: z.string(),
      paths: names,
      candidate: candidateSchema,
      tried: flag,
      gates: list(gateResultSchema),
      /** Half of a rename is among them, so green gates do not show that the step can do without. */
      needed: flag,
    })
    .optional(),
  widened: names,
  scopeRefused: names,
  /** Files written by a role that writes tests, and those among them that the gates have yet to judge. */
  writtenTests: names,
  newTests: names,
  /** Test files that showed a fault. The repairing role may not change them. */
  protectedTests: names,
  disputed: names,
  /** Tests that were written before the code have been seen to fail. */
  seenRed: flag,
  /** What stages that plan have laid down, and whether the work is to be put aside before one plans again. */
  briefs: list(z.object({ role: z.string(), text: z.string(), requirements: names })),
  startOver: flag,
  /** Reports that are not yet in DECISIONS.md. */
  unfiled: list(reportSchema),
  route: routeSchema.optional(),
  /** Under `auto`, what each role has cost, and the candidates that it sent back. */
  efforts: list(z.object({ role: z.string(), spent: spentSchema, objected: names })),
  /** The council in session, and the roles whose council has had its say. */
  council: councilSchema.optional(),
  convened: names,
  sideTasks: count,
  /** The note of the latest result that was no pass. */
  noteBack: z.object({ role: z.string(), note: noteSchema }).optional(),
  conflicts: names,
  /** The digest of the card for which the Human said that no change is needed. */
  emptyAccepted: z.string().optional(),
  /** The Human has said to put its work aside, whatever the card says. */
  dropped: flag,
  /** The work is to be moved onto the branch's tip before it goes on, with the changes of a kept commit if one is named. */
  catchUp: flag,
  restore: hash.optional(),
  handoffs: list(handoffSchema),
  /** `repeats` counts the times that a finding has come back. */
  findings: list(findingSchema.extend({ role: z.string(), repeats: z.number().optional() })),
  facts: list(factSchema),
  /** The Human's words for this step's workers. */
  notes: names,
  message: z
    .object({ text: z.string().optional(), byHuman: flag, refusal: z.string().optional(), refusals: count })
    .prefault({}),
  /** Times that a commit hook has rewritten the candidate and refused it. */
  reformats: count,
  /** A commit whose files a hook rewrote. It can land once the gates have passed them, if its inputs are still these. */
  made: z.object({ commit: hash, inputs: z.string() }).optional(),
  /** Recorded before the branch moves. `index` holds the checkout's entries for the memory files as they were. */
  landing: z.object({ commit: hash, card: z.string(), at: z.number(), index: names }).optional(),
  spent: spentSchema,
  /** What had been spent when the Human last renewed the step's budget. */
  budgetFrom: spentSchema,
});

export type Job = z.infer<typeof jobSchema>;
export type Run = z.infer<typeof runSchema>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Check = z.infer<typeof checkSchema>;
export type GateResult = z.infer<typeof gateResultSchema>;
export type Proof = z.infer<typeof proofSchema>;
export type Handoff = z.infer<typeof handoffSchema>;
export type Fact = z.infer<typeof factSchema>;
export type Landing = NonNullable<Job['landing']>;
export const newJob = (fields: z.input<typeof jobSchema>): Job => jobSchema.parse(fields);
