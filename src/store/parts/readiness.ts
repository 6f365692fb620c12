// Each of these launches a harness, so only Models and the picker ask.
import { describeSlot, type Slot } from '../../config/slot.ts';
import { listModels } from '../../harness/model-list.ts';
import { checkSlot } from '../../harness/readiness.ts';
import type { State } from '../state.ts';
import { bad, dim, type Text } from '../text/style.ts';
import { MARK } from './marks.ts';

export const readinessOf = ({ evidence, files }: State, slot: Slot) =>
  evidence.checks.get(`slot ${describeSlot(slot)}`, () => checkSlot(slot, files.config));

export const modelsOf = ({ evidence, files }: State, harness: string) =>
  evidence.checks.get(`models ${harness}`, () => listModels(harness, files.config));

export function readinessText(state: State, slot: Slot): Text {
  const { done, value, error } = readinessOf(state, slot);
  if (!done) return dim('○ checking…');
  return value?.ready ? [MARK.passed, ' ', dim(value.text)] : [MARK.failed, ' ', bad(value?.text ?? error)];
}

/** The builtin worker is always there, and can be judged only with a model. */
export const installedText = (state: State, harness: string): Text =>
  harness === 'builtin' ? "Pitwall's own worker, for an API key or a local server" : readinessText(state, { harness });
