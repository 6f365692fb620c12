// A worker's run, as the journal tells it.
import type { Outcome, Verdict } from '../base/contract.ts';
import { clip } from '../base/text.ts';
import type { Slot } from '../config/slot.ts';
import type { Totals } from '../metrics/totals.ts';
import type { Sitting } from '../policy/state/council.ts';
import type { JournalEntry } from '../project/journal.ts';

export interface RunRecord {
  id: string;
  step: string;
  role: string;
  slot: Slot;
  backup: boolean;
  startedAt: number;
  /** Set for a member of a council. */
  sitting?: Sitting;
  /** What it did against the conventions, in words. */
  breaches?: string[];
  artifacts?: string[];
  end?: { at: number; outcome: Outcome['kind']; verdict?: Verdict; word?: string; summary: string; totals: Totals };
}

type RunNews = Extract<JournalEntry, { type: 'run-ended' | 'breach' | 'artifacts' }>;

const MOST_TEXT = 600;

export function startedRun(entry: Extract<JournalEntry, { type: 'run-started' }>): RunRecord {
  const { run: id, step = '', role, slot, backup, sitting, at } = entry;
  return { id, step, role, slot, backup, sitting, startedAt: at };
}

export const isRunNews = (entry: JournalEntry): entry is RunNews =>
  entry.type === 'run-ended' || entry.type === 'breach' || entry.type === 'artifacts';

/** A new record. `totals` is what the entry added to the tally. */
export function updatedRun(run: RunRecord, entry: RunNews, totals: Totals): RunRecord {
  switch (entry.type) {
    case 'run-ended': {
      const { at, outcome, verdict, word, summary } = entry;
      return { ...run, end: { at, outcome, verdict, word, summary: clip(summary, MOST_TEXT), totals } };
    }
    case 'artifacts':
      return { ...run, artifacts: entry.names };
    case 'breach':
      // An engine that was killed may have said it already.
      return { ...run, breaches: [...new Set(run.breaches).add(clip(entry.text, MOST_TEXT))] };
  }
}
