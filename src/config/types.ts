import type { Output, Verdict } from '../base/contract.ts';
import type { Access } from './access.ts';
import type { Slot } from './slot.ts';

/** The user's settings under the project's, with defaults filled in and the roles and profiles loaded. */
export interface Config {
  setup?: string;
  /** Folders that stay from one clean proof to the next, from the project's folder. */
  caches: string[];
  gates: string[];
  landGates: string[];
  /** The gates beside which nothing else runs, whatever the lane. */
  exclusiveGates: string[];
  tests: string[];
  protected: string[];
  /** The user's own, then the project's. */
  conventions: Convention[];
  /** In the order in which they start. */
  services: Service[];
  /** Whether Graphify is used where it is installed. */
  graph: boolean;
  profile: string;
  lanes: number;
  /** The most runs at once, by harness. */
  concurrency: Map<string, number>;
  /** Milliseconds between the beats of `run --watch`. */
  heartbeat: number;
  /** What deserves a council. None meets until the Human has agreed to a list. */
  debate: string[];
  /** Whether optional roles are tried and ranked under `auto`, and what their draws start from. */
  learning: boolean;
  seed: string;
  branch?: string;
  commitMemory: boolean;
  limits: Limits;
  /** `worker` is one worker's life, `step` one card, and `run` everything since the last `pitwall run`. */
  budgets: Record<'worker' | 'step' | 'run', Budget>;
  /** Absent lists allow everything. */
  allow: { harnesses?: string[]; providers?: string[] };
  /** Shares of Main's window, from 0 to 1. */
  conversation: { warn: number; fold: number };
  /** As written; `slotsOf` resolves aliases and defaults. */
  models: Record<string, { primary?: Slot | string; backup?: Slot | string; team?: (Slot | string)[] }>;
  /** `asked` is what the project wants beyond what the user has granted. */
  sandbox: { isOff: boolean; access: Access; asked: Access };
  harnesses: Record<string, OwnHarness>;
  providers: Record<string, Provider>;
  /** A shell command, from the user's file only. */
  notify?: string;
  roles: Map<string, Role>;
  profiles: Map<string, Stage[]>;
}

/** Times are in milliseconds. */
export interface Limits {
  attempts: number;
  sameFailure: number;
  /** For one step. */
  sideTasks: number;
  worker: number;
  idle: number;
  gate: number;
  /** For one service to get ready. */
  service: number;
  /** For the code graph to be brought up to date. */
  graph: number;
}

/** A rule for every worker, with the parts of it that a program can check. */
export interface Convention {
  rule: string;
  /** Globs for new files, and for files that the branch already has. */
  neverAdd: string[];
  neverChange: string[];
  /** Each is a program's name, then any words that narrow it. */
  neverRun: string[];
}

export interface Service {
  name: string;
  command: string;
  /** An address to fetch or a shell command. Without it, the service is ready once its port takes a connection. */
  ready?: string;
  /** For gates, workers and services. `$PORT` stands for this service's port. */
  env: Record<string, string>;
}

export interface Budget {
  cost?: number;
  tokens?: number;
  time?: number;
}

export type OwnHarness = ({ command: string[] } | { acp: string[] }) & { env?: string[]; write?: string[] };

export interface Provider {
  baseUrl?: string;
  apiKeyEnv?: string;
  /** The wire format. A known provider has its own; any other defaults to `openai-compatible`. */
  api?: 'anthropic' | 'openai' | 'google' | 'openai-compatible';
  contextWindow?: number;
  /** US dollars per million tokens, by model. */
  prices?: Record<string, { input: number; output: number; cached?: number }>;
}

export type Writes = 'targets' | 'tests' | 'docs' | 'nothing';
export type Proves = 'do' | 'objective' | 'judgment' | 'checks' | 'requirements';

/** Work beside a role's own, for which its file may hold a contract. */
export const DUTIES = ['talk', 'plan', 'audit', 'stability', 'notes', 'debate'] as const;
export type Duty = (typeof DUTIES)[number];

export type RelationType =
  'triggers' | 'may_trigger' | 'evaluates' | 'constrains' | 'supports' | 'complements' | 'augments';

export interface Relation {
  type: RelationType;
  /** A role, or a name that stands for several. */
  to: string;
  /** One of the two cannot go on without the other. */
  blocking: boolean;
}

export interface Role {
  /** Its file's name, such as `coder`. */
  name: string;
  title: string;
  /** Of its contract. */
  version: number;
  /** When to use it, and what its pass must show. */
  when: string;
  mustProve: string;
  /** The kinds of task that may start with it. */
  kinds: string[];
  relations: Relation[];
  /** With `scratch` it may change anything, and none of it is kept. */
  writes: Writes | 'scratch';
  /** Its card must name what it may change. */
  needsTargets: boolean;
  /** It gives a verdict on someone else's work. */
  judges: boolean;
  proves: Proves[];
  /** Which fields of the result it is asked for. */
  output: Output;
  /** What its verdicts are called on screen. */
  verdicts: Record<Verdict, string>;
  /** Kinds of blast radius for which a pass by this role is offered; with `stuck`, its report is when a step is. */
  offeredOn: string[];
  /** Added to the contract on a first attempt, and after a `revise`. Neither is given once it is stuck. */
  advice: { first?: string; revised?: string };
  duties: Partial<Record<Duty, string>>;
  contract: string;
}

export interface Stage {
  role: string;
  /** Gets red gates and conflicts. */
  repairs: boolean;
  /** Its tests must be seen to fail before the work goes on, and are then protected. */
  red?: boolean;
  /** When the step comes back to it, the work so far is put aside. */
  fresh?: boolean;
  /** It runs side by side with the stage before it. */
  beside?: boolean;
  /** Its findings are recorded, and send nothing back. */
  advisory?: boolean;
  /** Its result must carry a note for the next role. */
  note?: boolean;
  /** Roles whose contracts are added to its own. */
  with?: string[];
  /** The role whose stage gets this one's `revise`, and its `block`. */
  revise?: string;
  block?: string;
}
