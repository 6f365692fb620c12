import { UsageError } from '../base/errors.ts';
import type { Slot } from '../config/slot.ts';
import type { OwnHarness } from '../config/types.ts';
import type { Adapter } from './adapter.ts';
import { acp } from './adapters/acp.ts';
import { builtin } from './adapters/builtin.ts';
import { claude } from './adapters/claude.ts';
import { codex } from './adapters/codex.ts';
import { command } from './adapters/command.ts';
import { gemini } from './adapters/gemini.ts';
import { omp } from './adapters/omp.ts';
import { opencode } from './adapters/opencode.ts';
import { pi } from './adapters/pi.ts';

const ADAPTERS = new Map<string, Adapter>(
  Object.entries({
    claude,
    codex,
    gemini,
    opencode,
    pi,
    omp,
    builtin,
  }),
);

export const HARNESS_NAMES: string[] = [...ADAPTERS.keys()];

export const isSteerable = (slot: Slot, own?: OwnHarness): boolean => findAdapter(slot, own)?.steerable ?? false;

export function adapterOf(slot: Slot, own?: OwnHarness): Adapter {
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
