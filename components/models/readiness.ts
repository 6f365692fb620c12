// Each check launches a harness, so only Models and the picker ask, and the answers are kept.

import { bad, dim, type Styled, spokenAs, warn } from '../../src/base/styled/style.ts';
import { describeSlot, type Slot } from '../../src/config/slot.ts';
import type { Resource } from '../../src/store/slices/resources.ts';
import { checkSlot, listModels } from '../../src/store/sources/loaders.ts';
import type { State } from '../../src/store/state.ts';
import { useDashboard, useResource, useStoreApi } from '../hooks/index.ts';
import { MARK } from '../ui/index.ts';

const UNTRUSTED = { done: true, error: 'not checked before `pitwall trust`' };

function useCheck<Value>(key: string | undefined, check: (state: State) => Promise<Value>): Resource<Value> {
  const { getState } = useStoreApi();
  const trusted = useDashboard((state) => state.trusted);
  const resource = useResource(trusted ? key : undefined, () => check(getState()), { keep: true });
  return trusted ? resource : UNTRUSTED;
}

export const useReadiness = (slot?: Slot) =>
  useCheck(
    slot && `slot ${describeSlot(slot)}`,
    async ({ files, rechecked }) => slot && checkSlot(slot, files.config, { fresh: rechecked }),
  );

export const useModels = (harness: string) =>
  useCheck(`models ${harness}`, ({ files }) => listModels(harness, files.config));

export function readinessText({ done, value, error }: ReturnType<typeof useReadiness>): Styled {
  if (!done) return dim([spokenAs('', '○ '), 'checking…']);
  if (value?.ready && value.fix) return warn(`? ${value.text}`);
  return value?.ready
    ? [spokenAs('', MARK.passed), ' ', dim(value.text)]
    : [MARK.failed, ' ', bad(value?.text ?? error)];
}
