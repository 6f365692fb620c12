import type { Run } from '../memory/job.ts';
import type { JobEvent, NewQuestion } from './events.ts';

/** Work for the engine. Each effect ends in one event, and can be repeated if that event was never recorded. */
export type Effect =
  | { type: 'open' | 'prepare' | 'measure' | 'catch-up' | 'commit' | 'land' | 'shelve' | 'close-audit' }
  | { type: 'see-red' | 'start-over' | 'file-report' | 'adopt-plan' | 'tag' | 'close-errand' }
  | { type: 'file-council' | 'adopt-topics' }
  | ({ type: 'launch' } & Pick<Run, 'role' | 'slot' | 'backup' | 'proves' | 'seat' | 'sitting'>)
  | { type: 'watch'; run: Run }
  /** With `mayBeWarm` a judge follows, beside whom the clean proof can be made. */
  | { type: 'gates'; commands: string[]; beforeLanding?: boolean; mayBeWarm?: boolean }
  | { type: 'prove'; commands: string[]; tree: string; lane: number }
  | { type: 'try-wider'; commands: string[] };

export type Move = { reason: string } & (
  | Effect
  /** A change of state that needs nothing from outside. */
  | { type: 'apply'; event: JobEvent }
  /** Without `until`, only the Human or another job can end it. */
  | { type: 'wait'; until?: number }
);

export type Action = Move & { step: string };

export const apply = (event: JobEvent, reason: string): Move => ({ type: 'apply', event, reason });

export const asking = (question: NewQuestion, reason = question.text): Move =>
  apply({ type: 'asked', question }, reason);
