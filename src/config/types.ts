import type * as z from 'zod';
import type { Output, Verdict } from '../base/contract.ts';
import type { Access } from './access.ts';
import type { profilesSchema } from './roles/profiles.ts';
import type { Settings } from './schema/settings.ts';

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
  models: NonNullable<Settings['models']>;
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
export type Limits = Required<NonNullable<Settings['limits']>>;
export type Budget = NonNullable<NonNullable<Settings['budgets']>['run']>;
export type Provider = NonNullable<Settings['providers']>[string];
export type Convention = NonNullable<Settings['conventions']>[number];
export type Stage = z.output<typeof profilesSchema>[string][number];
export type Service = NonNullable<Settings['services']>[number];

export type OwnHarness = ({ command: string[] } | { acp: string[] }) & { env?: string[]; write?: string[] };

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
