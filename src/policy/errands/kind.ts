import type * as z from 'zod';
import type { Config } from '../../config/types.ts';
import type { ContextFor } from '../context.ts';
import type { Decision } from '../decision.ts';
import type { OrderOf } from '../orders/order.ts';
import type { Given } from '../stages/verdict.ts';
import type { errandFields } from '../state/errand.ts';
import type { State } from '../state/state.ts';
import { type EntryOf, type NoFields, type OfKind, tableOf } from '../state/values.ts';
import * as all from './all.ts';

/** What the engine can read for an errand's assignment. */
export interface Sources {
  /** A text as the assignment holds it: whole, or as the path of a file if it is long. */
  attach(name: string, text: string): string;
  /** The work so far on the step that the errand is about. */
  diff: string;
  memoryFile(name: 'STEPS.md' | 'DECISIONS.md' | 'STATE.yaml'): string;
  recentEvents(): string[];
  sinceLastTag(): Promise<{ tag?: string; commits: string[] }>;
}

export type Wish = Pick<OrderOf<'errand'>, 'role' | 'audit'>;

export interface ErrandRules<Context> {
  /** What its IDs start with, if not its name. */
  idPrefix?: string;
  /** In characters, if its request may be longer than the usual one. */
  maxRequest?: number;
  /** Whether another of its kind is refused while it is under way, waits for it, or goes on beside it. */
  others: 'refused' | 'queued' | 'beside';
  title?(text: string): string;
  /** For the dashboard: what it is doing, if its title does not say, and what it ends in. */
  words: { doing?: string; result: string };
  /** Who works on it, in order. */
  parts(config: Config, wish: Wish): Errand['parts'];
  next(context: Context): Decision;
  /** Changes a draft. Gives the reason if the result cannot be used. */
  onResult(context: Context, given: Given): string | undefined;
  /** Changes a draft, once what it closes with has been written. */
  onClosed?(context: Context): void;
  /** The sections that its workers get in place of a card. */
  matter(context: Context, sources: Sources): string[] | Promise<string[]>;
}

/** One kind of work that is no step. `all.ts` lists them. */
export interface ErrandKind<Name extends string, Fields extends z.ZodRawShape = NoFields>
  extends ErrandRules<ContextFor<'errand'> & { errand: OfKind<Name, typeof errandFields, Fields> }> {
  name: Name;
  /** What STATE.yaml holds of it beside `errandFields`. */
  fields: Fields;
}

export type Errand = EntryOf<typeof all, typeof errandFields>;
export type ErrandOf<Kind extends Errand['kind']> = Extract<Errand, { kind: Kind }>;

export const ERRAND_KINDS: (ErrandRules<ContextFor<'errand'>> & { name: Errand['kind']; fields: z.ZodRawShape })[] =
  Object.values(all);

export const kindOfErrand = tableOf(ERRAND_KINDS);

/** The errand that has to end before this one can go on: the first of its kind if they queue, or else itself. */
export const firstInLine = ({ errands }: State, errand: Errand): Errand =>
  (kindOfErrand(errand).others === 'queued' && errands.find(({ kind }) => kind === errand.kind)) || errand;
