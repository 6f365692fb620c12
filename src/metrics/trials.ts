import { describeSlot, type Slot } from '../config/slot.ts';
import { isErrandId } from '../policy/state/errand.ts';
import type { JournalEntry } from '../project/journal.ts';

/** How a step went for one role, put down to the slot on which the role began it. */
export interface Trial {
  firstPass: boolean;
  /** Of all the role's runs on the step, so that rework is paid for. Absent if one of them reported none. */
  cost?: number;
}

export interface SlotRecord {
  slot: Slot;
  trials: Trial[];
}

interface OpenTrial {
  slot: Slot;
  trial: Trial;
  counted: boolean;
}

// Models change under their names, so old steps stop counting.
const MOST_TRIALS = 50;

/** A step counts from its first failed attempt or its landing, so a model is not flattered by those that never land. */
export class Trials {
  /** By role, then by the slot as it is shown. */
  readonly byRole = new Map<string, Map<string, SlotRecord>>();
  readonly #open = new Map<string, Map<string, OpenTrial>>();

  add(entry: JournalEntry): void {
    const { step } = entry;
    if (!step || isErrandId(step)) return;
    // A council's members debate a step, and do not build it.
    if (entry.type === 'run-ended' && !entry.sitting) this.#addRun(step, entry);
    if (entry.type === 'attempt' || entry.type === 'landed') this.#count(step, entry.type === 'landed');
    if (entry.type === 'landed') this.#open.delete(step);
  }

  #addRun(step: string, { role, slot, outcome, usage }: JournalEntry & { type: 'run-ended' }): void {
    // An outage or a pause says nothing of the model's work.
    if (outcome !== 'result' && outcome !== 'no-result') return;
    const roles = this.#open.get(step) ?? new Map<string, OpenTrial>();
    const open = roles.get(role) ?? { slot, trial: { firstPass: false, cost: 0 }, counted: false };
    const { cost } = open.trial;
    open.trial.cost = cost === undefined || usage.cost === undefined ? undefined : cost + usage.cost;
    this.#open.set(step, roles.set(role, open));
  }

  #count(step: string, landed: boolean): void {
    for (const [role, open] of this.#open.get(step) ?? []) {
      if (open.counted) continue;
      open.counted = true;
      const { slot, trial } = open;
      trial.firstPass = landed;
      const records = this.byRole.get(role) ?? new Map<string, SlotRecord>();
      const trials = [...(records.get(describeSlot(slot))?.trials ?? []), trial].slice(-MOST_TRIALS);
      this.byRole.set(role, records.set(describeSlot(slot), { slot, trials }));
    }
  }
}
