import type { ContextFor } from '../context.ts';
import type { errandFields } from '../state/errand.ts';
import type { State } from '../state/state.ts';
import type { OfKind } from '../state/values.ts';
import { tableOf } from '../state/values.ts';
import * as all from './all.ts';
import type { ErrandRules } from './kind.ts';

type Kinds = typeof all;

export type Errand = {
  [Key in keyof Kinds]: OfKind<Kinds[Key]['name'], typeof errandFields, Kinds[Key]['fields']>;
}[keyof Kinds];
export type ErrandOf<Kind extends Errand['kind']> = Extract<Errand, { kind: Kind }>;

export const ERRAND_KINDS: (ErrandRules<ContextFor<'errand'>> & Pick<Kinds[keyof Kinds], 'name' | 'fields'>)[] =
  Object.values(all);

export const kindOfErrand = tableOf(ERRAND_KINDS);

/** The errand that has to end before this one can go on: the first of its kind if they queue, or else itself. */
export const firstInLine = ({ errands }: State, errand: Errand): Errand =>
  (kindOfErrand(errand).others === 'queued' && errands.find(({ kind }) => kind === errand.kind)) || errand;
