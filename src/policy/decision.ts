import type { CardMark } from '../memory/cards/identity.ts';
import type { CheckName } from './checks/kind.ts';
import type { Target } from './context.ts';
import type { JobEvent } from './events.ts';
import type { MemoryChanges } from './memory-changes.ts';
import type { Run } from './state/attempt.ts';
import type { Stack } from './state/queue.ts';

/** Commands that one of Main's checks wants run on a tree. */
export interface Trial {
  check: CheckName;
  tree: string;
  commands: string[];
  /**
   * `clean` is the proof. `warm` may use the workers' lane, since a judge follows. `beside` is the proof while judges
   * are at work or others are ahead in the queue, and a failure in it is unconfirmed. `against-base` runs every command, and those that fail on the base too.
   */
  mode: 'clean' | 'warm' | 'beside' | 'against-base';
  /** It is worth running only if the branch has not moved. */
  needsTip?: boolean;
  /** The tree lies on this commit, which holds these steps of the queue. */
  stacked?: Pick<Stack, 'base' | 'steps'>;
}

/** Work for the engine. Each effect ends in one event, and can be repeated if that event was never recorded. */
export type Effect =
  | { type: 'open' | 'prepare' | 'measure' | 'catch-up' | 'start-over' | 'commit' | 'land' | 'shelve' }
  | { type: 'file-report' | 'file-council' }
  | ({ type: 'launch' } & Pick<Run, 'role' | 'slot' | 'backup' | 'proves' | 'seat' | 'sitting' | 'mends'>)
  | { type: 'watch'; run: Run }
  | ({ type: 'trial' } & Trial)
  /** Puts a candidate on top of what is ahead of it in the queue. */
  | { type: 'stack'; under: Stack & { step: string } }
  /** Makes a lane and runs setup there, before any step has it. */
  | { type: 'ready-lane'; lane: number; branch: string }
  | { type: 'start-race'; racers: number }
  /** Runs the commands on a racer's code with the tests of each rival's tree. */
  | { type: 'cross-test'; of: string; rivals: { racer: number; tree: string }[]; commands: string[] }
  /** Runs a candidate's new tests without its changes to the source. */
  | { type: 'try-old-source'; tree: string }
  /** Tries a candidate's mutants, or those with these keys. Judges may work meanwhile. */
  | { type: 'mutate'; tree: string; only?: string[] }
  /** Brings a job, and what was decided for it, up to date with its edited card. */
  | { type: 'follow-card'; changes: MemoryChanges; mark: CardMark }
  /** Ends a job that lands nothing. `news` is for the journal. */
  | { type: 'close'; changes?: MemoryChanges; tag?: { name: string; commit: string; notes: string }; news?: string };

export type EffectOf<Type extends Effect['type']> = Effect & { type: Type };

export type Decision = { reason: string } & (
  | Effect
  /** A change of state that needs nothing from outside. */
  | { type: 'apply'; event: JobEvent }
  /** Without `until`, only the user or another job can end it. */
  | { type: 'wait'; until?: number }
);

export type Action = Decision & Target;

export const apply = (event: JobEvent, reason: string): Decision => ({ type: 'apply', event, reason });

export const wait = (reason: string, until?: number): Decision => ({ type: 'wait', until, reason });
