import { UsageError } from '../base/errors.ts';
import type { Slot } from '../config/models.ts';
import type { OwnHarness } from '../config/types.ts';
import type { Adapter } from './adapter.ts';
import * as all from './adapters/all.ts';
import { acp, command } from './adapters/own.ts';

const ADAPTERS = new Map<string, Adapter>(Object.entries(all));

/** The harnesses that are programs of that name. Each brings its own login and default model. */
export const HARNESS_PROGRAMS = [...ADAPTERS.keys()].filter((name) => name !== 'builtin').sort();

export const HARNESS_NAMES = [...HARNESS_PROGRAMS, 'builtin'];

export const isSteerable = (slot: Slot, own?: OwnHarness): boolean => findAdapter(slot, own)?.steerable ?? false;

export function requireAdapter(slot: Slot, own?: OwnHarness): Adapter {
  const adapter = findAdapter(slot, own);
  if (adapter) return adapter;
  throw new UsageError(
    `There is no harness "${slot.harness}". Use one of ${HARNESS_NAMES.join(', ')}, or define it under "harnesses" in your own settings.`,
  );
}

function findAdapter(slot: Slot, own: OwnHarness | undefined): Adapter | undefined {
  if (!own) return ADAPTERS.get(slot.harness);
  return 'command' in own ? command(own.command) : acp(own.acp);
}
