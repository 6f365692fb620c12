import type { Outcome, Verdict } from '../../base/contract.ts';
import type { Project } from '../../base/project.ts';
import { clip } from '../../base/text.ts';
import { MAIN, type Slot } from '../../config/models.ts';
import { Tally } from '../../metrics/tally.ts';
import type { Totals } from '../../metrics/totals.ts';
import type { Sitting } from '../../policy/state/council.ts';
import { isErrandId } from '../../policy/state/errand.ts';
import { followJournal, type JournalEntry } from '../../project/journal.ts';
import { Recent } from './recent.ts';

export type Journal = ReturnType<JournalSource['snapshot']>;

export interface Remark {
  at: number;
  /** `command` and `output` are the user's, at the prompt. */
  type: JournalEntry['type'] | 'command' | 'output';
  step?: string;
  text: string;
}

const SLICE_BYTES = 256 * 1024;
const SLICES_AT_ONCE = 2;
const MOST_TEXT = 600;
const ECHO_WITHIN = 8;

/** The journal, folded as it grows. Totals cover all of it; the lists keep only its end. */
export class JournalSource {
  readonly tally = new Tally();
  caughtUp = false;
  readonly #runs = new Recent<RunRecord>(5000);
  readonly #remarks = new Recent<Remark>(2000);
  readonly #reports = new Recent<Extract<JournalEntry, { type: 'report' }>>(20);
  readonly #waits = new Recent<{ from: number; to: number }>(1000);
  readonly #gates = new Map<string, { at: number; command: string; log: string }>();
  readonly #openedAt = new Map<string, number>();
  readonly #rewound = new Set<string>();
  readonly #stepTimes = new Recent<number>(100);
  readonly #read: (budgetBytes: number) => JournalEntry[];

  constructor(project: Project) {
    this.#read = followJournal(project, 'start');
  }

  snapshot() {
    const { by, landings, totals } = this.tally;
    return {
      caughtUp: this.caughtUp,
      totals,
      by: { step: new Map(by.step), role: new Map(by.role), model: new Map(by.model) },
      landings: new Map(landings),
      /** The steps that have been rewound since they last landed. */
      rewound: new Set(this.#rewound),
      runs: this.#runs.snapshot(),
      remarks: this.#remarks.snapshot(),
      /** What specialists have answered when they were asked. */
      reports: this.#reports.snapshot().items,
      waits: this.#waits.snapshot().items,
      /** How long the latest steps took, from their opening to their landing. */
      stepTimes: this.#stepTimes.snapshot().items,
      /** By step, the gate that has started and not ended. */
      gates: new Map(this.#gates),
    };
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
    if (!this.#remarks.items.slice(-ECHO_WITHIN).some(isEcho)) this.#remarks.push(remark);
  }

  #fold(entry: JournalEntry): void {
    const { at, type, step = '' } = entry;
    const totals = this.tally.add(entry);
    // The conversation has a pane of its own.
    if (entry.text && type !== 'settled' && !step.startsWith(`${MAIN}:`))
      this.remark({ at, type, step, text: clip(entry.text, MOST_TEXT) });
    if (type === 'gate-started') this.#gates.set(step, { at, command: entry.command, log: entry.log });
    else if (type !== 'notice' && type !== 'decision') this.#gates.delete(step);

    if (type === 'opened' && !isErrandId(step)) this.#openedAt.set(step, at);
    const openedAt = type === 'landed' && this.#openedAt.get(step);
    if (openedAt && this.#openedAt.delete(step)) this.#stepTimes.push(at - openedAt);

    if (type === 'notice' && entry.rewound) this.#rewound.add(entry.rewound);
    else if (type === 'landed') this.#rewound.delete(step);

    if (type === 'run-started') this.#runs.push(startedRun(entry));
    else if (type === 'report' && entry.request) this.#reports.push(entry);
    else if (type === 'question-closed' && totals.waitMs > 0) this.#waits.push({ from: at - totals.waitMs, to: at });
    else if (isRunNews(entry)) {
      const { items } = this.#runs;
      const index = items.findLastIndex(({ id }) => id === entry.run);
      if (items[index]) items[index] = updatedRun(items[index], entry, totals);
    }
  }
}

// A worker's run, as the journal tells it.

export interface RunRecord {
  id: string;
  step: string;
  role: string;
  slot: Slot;
  backup: boolean;
  startedAt: number;
  /** Set for a member of a council. */
  sitting?: Sitting;
  racer?: number;
  /** What it did against the conventions, in words. */
  breaches?: string[];
  artifacts?: string[];
  end?: { at: number; outcome: Outcome['kind']; verdict?: Verdict; word?: string; summary: string; totals: Totals };
}

type RunNews = Extract<JournalEntry, { type: 'run-ended' | 'breach' | 'artifacts' }>;

function startedRun(entry: Extract<JournalEntry, { type: 'run-started' }>): RunRecord {
  const { run: id, step = '', role, slot, backup, sitting, racer, at } = entry;
  return { id, step, role, slot, backup, sitting, racer, startedAt: at };
}

const isRunNews = (entry: JournalEntry): entry is RunNews =>
  entry.type === 'run-ended' || entry.type === 'breach' || entry.type === 'artifacts';

/** A new record. `totals` is what the entry added to the tally. */
function updatedRun(run: RunRecord, entry: RunNews, totals: Totals): RunRecord {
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
