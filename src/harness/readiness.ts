import { messageOf } from '../base/errors.ts';
import type { Slot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import { probe } from './probe.ts';
import { adapterOf } from './registry.ts';

export interface Readiness {
  /** False only when the slot surely cannot work. */
  ready: boolean;
  text: string;
  fix?: string;
  version?: string;
}

export async function checkSlot(slot: Slot, config: Config): Promise<Readiness> {
  try {
    const { version, problem, remark } = await adapterOf(slot, config.harnesses[slot.harness]).inspect(
      slot,
      config,
      probe,
    );
    return { ready: !problem, text: remark ?? 'ready', version, ...problem };
  } catch (error) {
    return { ready: false, text: messageOf(error) };
  }
}
