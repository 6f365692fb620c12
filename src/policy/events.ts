import type { Outcome, Usage } from '../base/contract.ts';
import type { CardMark } from '../memory/cards/identity.ts';
import type { Plan } from '../memory/plan.ts';
import type { CheckName } from './checks/kind.ts';
import type { Contents } from './errands/contents.ts';
import type { StepJob } from './jobs/kind.ts';
import type { NewQuestion } from './questions/ask.ts';
import type { QuestionOf } from './questions/table.ts';
import type { Attempt, Run } from './state/attempt.ts';
import type { Winner } from './state/job.ts';
import type { Stack } from './state/queue.ts';
import type { CrossTest } from './state/racer.ts';
import type { Candidate, GateResult, Proof } from './state/results.ts';
import type { MutantResults, OldSource } from './state/strength.ts';

/** Changes that cannot land from where they are. */
export interface LeftOut {
  paths: string[];
  /** Goes on from "It is". */
  why: string;
  /** The rest is plainly not whole without them. */
  needed: boolean;
}

/** What Main found in the lane after a run. */
export interface Inspection {
  /** The candidate that it was held against. */
  onto?: string;
  /** With only the changes that the role may make. */
  candidate: Candidate;
  /** The paths of those changes, and those among them that were not deleted. */
  changed: string[];
  written: string[];
  setAside: string[];
  /** The part of `setAside` that was tracked before the run. */
  tampered: string[];
  /** The part that a convention forbids. */
  broken?: { path: string; rule: string }[];
  wider?: { paths: string[]; candidate: Candidate; needed: boolean };
  leftOut?: LeftOut[];
  proofs: Proof[];
  /** Why a ref did not check out, by item. */
  badRefs: { id: string; why: string }[];
  /** Guarded git settings that changed meanwhile, as they were before. */
  settings: QuestionOf<'repository'>['settings'];
}

export interface RunEnded {
  type: 'run-ended';
  run: string;
  outcome: Outcome;
  usage: Usage;
  ms: number;
  answered?: boolean;
  /** The notes that it was sent while it ran. */
  steered?: string[];
  flagged?: { command: string; rule: string }[];
  inspection: Inspection;
  /** The Coder's message, made safe. */
  message?: string;
}

export type Landing = NonNullable<StepJob['landing']>;

export type JobEvent =
  | { type: 'opened'; branch: string; base: string; tree: string; contents?: Contents; redoes?: StepJob['redoes'] }
  | { type: 'card-edited'; mark: CardMark }
  | { type: 'lane-changed'; lane?: number }
  | { type: 'lane-readied'; lane: number }
  /** `withheld` are the secret variables that the gates did not get. */
  | { type: 'prepared'; base: string; tree: string; results: GateResult[]; withheld?: string[] }
  | { type: 'measured'; candidate: Candidate; setAside?: Attempt['setAside'][number] }
  | { type: 'escalated'; why: string }
  | { type: 'offered'; role: string; text: string }
  /** `shown` is the plan as its assignment has it. */
  | { type: 'launched'; run: Run; shown: Plan }
  | { type: 'model-answered'; run: string }
  | { type: 'council-called'; role: string }
  | { type: 'sitting-ended' | 'members-recalled' | 'council-closed' }
  | RunEnded
  /** `onBase` is what the commands that failed did without the change, if the trial asked for that. */
  | { type: 'tried'; check: CheckName; tree: string; results: GateResult[]; onBase?: GateResult[] }
  | { type: 'old-source-tried'; tree: string; result: Omit<OldSource, 'tree' | 'of'> }
  | { type: 'mutated'; tree: string; results: MutantResults }
  | { type: 'gate-failed' | 'service-failed'; result: GateResult }
  /** The builder is to mend something, and that counts as a failure. */
  | { type: 'sent-back'; observed: string; why: string }
  | { type: 'scope-settled' }
  /** The commit would carry another plan or other decisions than the gates ran on. */
  | { type: 'proof-outdated' }
  | { type: 'handoffs-voided'; fault: string }
  /** `sameCode` is as before the rebase, and `isAsStacked` as the queue has checked it. */
  | {
      type: 'rebased';
      base: string;
      candidate: Candidate;
      conflicts: string[];
      sameCode: boolean;
      isAsStacked?: boolean;
    }
  | { type: 'reformatted'; candidate: Candidate; paths: string[]; made?: StepJob['made'] }
  | { type: 'message-refused'; output: string }
  | { type: 'race-started'; racers: number }
  | { type: 'cross-tested'; crossTest: CrossTest; results: GateResult[] }
  /** `order` has the racers' numbers, from the best. */
  | { type: 'race-decided'; order: number[]; winner: Winner }
  | { type: 'queued' }
  | { type: 'stacked'; stack: Stack }
  /** `why` goes on from "since". */
  | { type: 'dequeued'; why: string }
  | { type: 'landing-recorded'; landing: Landing }
  | { type: 'landing-abandoned'; obstacle?: string }
  | { type: 'landed'; commit: string; gated: boolean }
  | { type: 'shelved'; kept?: string }
  | { type: 'closed' }
  | { type: 'report-filed'; entry: string }
  | { type: 'started-over'; tree: string }
  | { type: 'asked'; question: NewQuestion; formerId?: string }
  | { type: 'withdrawn'; id: string };

export type EventOf<Type extends JobEvent['type']> = JobEvent & { type: Type };
