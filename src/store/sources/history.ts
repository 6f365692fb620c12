import type { Outcome, Verdict } from '../../base/contract.ts';
import type { Project } from '../../base/project.ts';
import { clip } from '../../base/text.ts';
import { MAIN } from '../../config/models.ts';
import type { Slot } from '../../config/slot.ts';
import { followJournal, type JournalEntry } from '../../engine/journal.ts';
import type { Sitting } from '../../memory/council.ts';
import { Tally } from '../../metrics/tally.ts';
import type { Totals } from '../../metrics/totals.ts';
import { Recent } from './recent.ts';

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

export interface Remark {
  at: number;
  /** `command` and `output` are the Human's, at the prompt. */
  type: JournalEntry['type'] | 'command' | 'output';
  step?: string;
  text: string;
}

const SLICE_BYTES = 256 * 1024;
const SLICES_AT_ONCE = 2;
const MOST_TEXT = 600;
const ECHO_WITHIN = 8;

/** The journal, folded as it grows. Totals cover all of it; the lists keep only its end. */
export class History extends Tally {
  readonly runs = new Recent<RunRecord>(5000);
  readonly remarks = new Recent<Remark>(2000);
  /** What specialists have answered when they were asked. */
  readonly reports = new Recent<Extract<JournalEntry, { type: 'report' }>>(20);
  readonly waits = new Recent<{ from: number; to: number }>(1000);
  /** By step, the gate that has started and not ended. */
  readonly gates = new Map<string, { at: number; command: string; log: string }>();
  caughtUp = false;
  readonly #read: (budgetBytes: number) => JournalEntry[];

  constructor(project: Project) {
    super();
    this.#read = followJournal(project, 'start');
  }

  /** Reads for a moment, and says whether there was anything new. */
  advance(): boolean {
    for (let slice = 0; slice < SLICES_AT_ONCE; slice++) {
      const entries = this.#read(SLICE_BYTES);
      for (const entry of entries) this.#fold(entry);
      this.caughtUp ||= entries.length === 0;
      if (entries.length === 0) return slice > 0;
    }
    return true;
  }

  /** A command's reply is also in the journal, and is kept once. */
  remark(remark: Remark): void {
    const isEcho = ({ type, text }: Remark) =>
      text === remark.text && (type === 'output') !== (remark.type === 'output');
    if (!this.remarks.items.slice(-ECHO_WITHIN).some(isEcho)) this.remarks.push(remark);
  }

  #fold(entry: JournalEntry): void {
    const { at, type, step = '' } = entry;
    const totals = this.add(entry);
    // The conversation has a pane of its own.
    if (entry.text && type !== 'settled' && !step.startsWith(`${MAIN}:`))
      this.remark({ at, type, step, text: clip(entry.text, MOST_TEXT) });
    if (type === 'gate-started') this.gates.set(step, { at, command: entry.command, log: entry.log });
    else if (type !== 'notice' && type !== 'decision') this.gates.delete(step);

    if (type === 'run-started') {
      const { run: id, role, slot, backup, sitting } = entry;
      this.runs.push({ id, step, role, slot, backup, sitting, startedAt: at });
    } else if (type === 'run-ended') {
      const { outcome, verdict, word } = entry;
      const run = this.runs.items.findLast(({ id }) => id === entry.run);
      if (run) run.end = { at, outcome, verdict, word, summary: clip(entry.summary, MOST_TEXT), totals };
    } else if (type === 'breach' || type === 'artifacts') this.#annotate(entry);
    else if (type === 'report' && entry.request) this.reports.push(entry);
    else if (type === 'question-closed' && totals.waitMs > 0) this.waits.push({ from: at - totals.waitMs, to: at });
  }

  #annotate(entry: Extract<JournalEntry, { type: 'breach' | 'artifacts' }>): void {
    const run = this.runs.items.findLast(({ id }) => id === entry.run);
    if (!run) return;
    if (entry.type === 'artifacts') run.artifacts = entry.names;
    // An engine that was killed may have said it already.
    else run.breaches = [...new Set(run.breaches).add(clip(entry.text, MOST_TEXT))];
  }
}
