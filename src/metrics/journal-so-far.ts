import type { Project } from '../base/project.ts';
import type { State } from '../policy/state/state.ts';
import { followJournal, type JournalEntry } from '../project/journal.ts';

const SLICE_BYTES = 4 * 1024 * 1024;

/** Read a slice at a time. */
export function* wholeJournal(project: Project): Generator<JournalEntry> {
  const read = followJournal(project, 'start');
  for (let entries = read(SLICE_BYTES); entries.length > 0; entries = read(SLICE_BYTES)) yield* entries;
}

/** The whole journal, and then each open question as if it were answered now. */
export function* journalSoFar(project: Project, { questions }: State, now: number): Generator<JournalEntry> {
  yield* wholeJournal(project);
  for (const { id, kind, step, askedAt } of questions)
    yield { type: 'question-closed', at: now, step, id, kind, waitedMs: now - askedAt, text: `${id} is still open.` };
}
