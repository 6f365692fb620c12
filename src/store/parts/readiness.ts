// Each of these launches a harness, so only Models and the picker ask.

import { bad, dim, type Text, warn } from '../../base/styled/style.ts';
import { describeSlot, type Slot } from '../../config/slot.ts';
import { listModels } from '../../harness/model-list.ts';
import { checkSlot } from '../../harness/readiness.ts';
import type { Loading } from '../sources/cache.ts';
import type { State } from '../state.ts';
import { MARK } from './marks.ts';

export const readinessOf = (state: State, slot: Slot) =>
  probed(state, `slot ${describeSlot(slot)}`, () =>
    checkSlot(slot, state.files.config, { fresh: state.evidence.rechecked }),
  );

export const modelsOf = (state: State, harness: string) =>
  probed(state, `models ${harness}`, () => listModels(harness, state.files.config));

const probed = <Value>({ evidence, trusted }: State, key: string, probe: () => Promise<Value>): Loading<Value> =>
  trusted ? evidence.checks.get(key, probe) : { done: true, error: 'not checked before `pitwall trust`' };

export function readinessText(state: State, slot: Slot): Text {
  const { done, value, error } = readinessOf(state, slot);
  if (!done) return dim('○ checking…');
  if (value?.ready && value.fix) return warn(`? ${value.text}`);
  return value?.ready ? [MARK.passed, ' ', dim(value.text)] : [MARK.failed, ' ', bad(value?.text ?? error)];
}

/** The builtin worker is always there, and can be judged only with a model. */
export function installedText(state: State, harness: string): Text {
  if (harness === 'builtin') return "Pitwall's own, for an API key or a local server";
  const { value } = readinessOf(state, { harness });
  return value?.ready === false ? `✗ ${value.text}` : readinessText(state, { harness });
}
