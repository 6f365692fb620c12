// events.jsonl: what happened, for people to read. It is evidence; no decision depends on it.

import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Outcome, Usage, Verdict } from '../base/contract.ts';
import { hasCode } from '../base/errors.ts';
import { LineTail } from '../base/files/evidence-files.ts';
import { makeEvidenceDir, type Project } from '../base/project.ts';
import { redactAll } from '../base/secrets/redact.ts';
import type { Slot } from '../config/models.ts';
import type { Progress } from '../policy/heartbeat.ts';
import type { Question } from '../policy/questions/table.ts';
import type { Sitting } from '../policy/state/council.ts';
import type { Winner } from '../policy/state/job.ts';
import type { GateResult } from '../policy/state/results.ts';

export type Happening = { text: string; step?: string } & (
  | { type: 'decision' | 'attempt' }
  /** `rewound` is the step whose code has been taken back. */
  | { type: 'notice'; rewound?: string }
  /** `about` is the step that an errand helps. */
  | { type: 'opened'; about?: string }
  | { type: 'run-started'; run: string; role: string; slot: Slot; backup: boolean; sitting?: Sitting; racer?: number }
  | {
      type: 'run-ended';
      run: string;
      role: string;
      slot: Slot;
      /** Set for a member of a council. */
      sitting?: Sitting;
      racer?: number;
      outcome: Outcome['kind'];
      verdict?: Verdict;
      /** What the role calls that verdict on this job. */
      word?: string;
      summary: string;
      usage: Usage;
      ms: number;
    }
  /** It comes again, with the same `startedAt`, if the user takes another racer. */
  | { type: 'race'; startedAt: number; role: string; racers: { number: number; slot: Slot }[]; winner: Winner }
  | { type: 'breach'; run: string }
  | { type: 'artifacts'; run: string; names: string[] }
  | { type: 'gate-started'; command: string; log: string }
  | { type: 'gate'; result: GateResult }
  | { type: 'question'; question: Question }
  /** Answered or withdrawn, after `waitedMs`. */
  | { type: 'question-closed'; id: string; kind: Question['kind']; waitedMs: number }
  /** A specialist's report, or Main's answer in the conversation. */
  | { type: 'report'; role: string; report: string; request?: string }
  | { type: 'landed'; commit: string; profile: string }
  | { type: 'beat'; progress: Progress }
  /** Nothing is in hand any more. */
  | { type: 'settled' }
);

export type JournalEntry = Happening & { at: number };

export const journalPath = (project: Pick<Project, 'evidenceDir'>): string => join(project.evidenceDir, 'events.jsonl');

export function record(project: Project, happening: Happening): void {
  try {
    makeEvidenceDir(project);
    appendFileSync(journalPath(project), `${JSON.stringify({ at: Date.now(), ...redactAll(happening) })}\n`);
  } catch (error) {
    // The write that matters fails next, and says why.
    if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS', 'EACCES', 'ENOENT')) throw error;
  }
}

/** Each call of the result gives the entries written since the call before. */
export function followJournal(project: Project, from: 'start' | 'now'): (budgetBytes?: number) => JournalEntry[] {
  const path = journalPath(project);
  const size = () => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  let tail = new LineTail(path, from === 'now' ? size() : 0);
  return (budgetBytes) => {
    if (size() < tail.offset) tail = new LineTail(path);
    return [...tail.read(budgetBytes)].flatMap(parseEntry);
  };
}

function parseEntry(line: string): JournalEntry[] {
  try {
    const entry = JSON.parse(line);
    return entry?.type ? [entry] : [];
  } catch {
    // A line cut short by a crash or a full disk.
    return [];
  }
}
