import type { Config } from '../config/types.ts';
import type { Card, CardStatus } from '../memory/plan.ts';
import type { CheckName } from './checks/kind.ts';
import type { Target } from './context.ts';
import type { JobEvent } from './events.ts';
import type { Run } from './state/attempt.ts';

/** Commands that one of Main's checks wants run on a tree. */
export interface Trial {
  check: CheckName;
  tree: string;
  commands: string[];
  /**
   * `clean` is the proof. `warm` may use the workers' lane, since a judge follows. `beside` is the proof while judges
   * are at work, and a failure in it is unconfirmed. `against-base` runs every command, and those that fail on the base too.
   */
  mode: 'clean' | 'warm' | 'beside' | 'against-base';
  /** It is worth running only if the branch has not moved. */
  needsTip?: boolean;
}

/** What an order, or the end of a job, writes outside STATE.yaml. Writing it twice changes nothing more. */
export interface MemoryChanges {
  settings?: Partial<Pick<Config, 'setup' | 'gates' | 'debate'>>;
  decisions?: { title: string; text: string; at: number }[];
  /** Each takes the place of the card with its ID, or goes at the end of the plan. */
  cards?: Card[];
  statuses?: { id: string; status: CardStatus }[];
  /** The ID of a card whose every item is ticked. */
  tick?: string;
}

/** Work for the engine. Each effect ends in one event, and can be repeated if that event was never recorded. */
export type Effect =
  | { type: 'open' | 'prepare' | 'measure' | 'catch-up' | 'start-over' | 'commit' | 'land' | 'shelve' }
  | { type: 'file-report' | 'file-council' }
  | ({ type: 'launch' } & Pick<Run, 'role' | 'slot' | 'backup' | 'proves' | 'seat' | 'sitting'>)
  | { type: 'watch'; run: Run }
  | ({ type: 'trial' } & Trial)
  /** Ends a job that lands nothing. `news` is for the journal. */
  | { type: 'close'; changes?: MemoryChanges; tag?: { name: string; commit: string; notes: string }; news?: string };

export type EffectOf<Type extends Effect['type']> = Effect & { type: Type };

export type Decision = { reason: string } & (
  | Effect
  /** A change of state that needs nothing from outside. */
  | { type: 'apply'; event: JobEvent }
  /** Without `until`, only the Human or another job can end it. */
  | { type: 'wait'; until?: number }
);

export type Action = Decision & Target;

export const apply = (event: JobEvent, reason: string): Decision => ({ type: 'apply', event, reason });

export const wait = (reason: string, until?: number): Decision => ({ type: 'wait', until, reason });
