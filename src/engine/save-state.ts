import { isDeepStrictEqual } from 'node:util';
import { editFile } from '../base/files/files.ts';
import { type Project, stepsPath } from '../base/project.ts';
import { redactAll } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import { setSetting } from '../config/edit.ts';
import { MAIN } from '../config/models.ts';
import { amendEntries, recordEntry } from '../memory/decisions-edit.ts';
import { jobOf } from '../policy/context.ts';
import { type MemoryChanges, withChanges } from '../policy/memory-changes.ts';
import { raceOf } from '../policy/races/race.ts';
import { describeWinner } from '../policy/races/ranking.ts';
import type { State } from '../policy/state/state.ts';
import { record } from '../project/journal.ts';
import { keepRunEffects } from '../project/run-effect.ts';
import { writeState } from '../project/state-file.ts';
import { asRead, COMMAND_KEYS, withStoredCommands } from '../project/stored-commands.ts';

// These must go on matching the user's own commands and settings, from which they come.
const EXACT = [...COMMAND_KEYS, 'settings', 'branch', 'project'];

/** Writes a change of state, and tells the journal of the attempts, replies and questions in it. */
export function saveState(project: Project, before: State, changed: State): void {
  if (isDeepStrictEqual(before, changed)) return;
  const after = redactAll(changed, EXACT);
  keepRunEffects(project, before, after);
  writeState(project, asRead(before), withStoredCommands({ ...after, project: after.project ?? project.memoryDir }));
  recordAttempts(project, before, after);
  recordRaces(project, before, after);
  recordReply(project, before, after);
  recordQuestions(project, before, after);
}

function recordAttempts(project: Project, before: State, after: State): void {
  for (const { id, failureCount, facts } of after.jobs) {
    const fact = facts.at(-1);
    if (!fact || failureCount <= (jobOf(before, id)?.failureCount ?? 0)) continue;
    record(project, { type: 'attempt', step: id, text: `Attempt ${failureCount} failed: ${fact.why}.` });
  }
}

function recordRaces(project: Project, before: State, after: State): void {
  for (const job of after.jobs) {
    const race = raceOf(job);
    if (!race?.winner || isDeepStrictEqual(race.winner, raceOf(jobOf(before, job.id))?.winner)) continue;
    const { at: startedAt, role, winner } = race;
    const racers = race.racers.flatMap(({ racer }) => (racer?.slot ? { number: racer.number, slot: racer.slot } : []));
    record(project, { type: 'race', step: job.id, startedAt, role, racers, winner, text: describeWinner(winner) });
  }
}

function recordReply(project: Project, before: State, after: State): void {
  const turn = after.conversation.turns.at(-1);
  if (!turn || turn.at === before.conversation.turns.at(-1)?.at) return;
  const step = before.errands.find(({ kind }) => kind === 'talk')?.id;
  const folded =
    after.conversation.folds > before.conversation.folds ? ', and the conversation is folded into a checkpoint' : '';
  record(project, { type: 'report', step, role: MAIN, report: turn.main, text: `Main has answered${folded}.` });
}

function recordQuestions(project: Project, before: State, after: State): void {
  for (const { id, kind, step, askedAt } of before.questions) {
    if (after.questions.some((question) => question.id === id)) continue;
    const waitedMs = Date.now() - askedAt;
    record(project, { type: 'question-closed', step, id, kind, waitedMs, text: `${id} is closed.` });
  }
  for (const question of after.questions) {
    if (before.questions.some(({ id }) => id === question.id)) continue;
    const text = `${question.id}: ${oneLine(question.text, 300)}`;
    record(project, { type: 'question', step: question.step, question, text });
  }
}

/** The cards come last, so that none can open without its gates and decisions. */
export function writeChanges(project: Project, changes: MemoryChanges): void {
  const { settings = {}, decisions = [], amended = [], cards = [], notes = [], statuses = [], waits, tick } = changes;
  for (const [key, value] of Object.entries(settings)) setSetting(project.memoryDir, [key], value);
  amendEntries(project, amended);
  for (const decision of decisions) recordEntry(project, { kind: 'decision', ...decision });
  if (cards.length + notes.length + statuses.length > 0 || changes.context || waits || tick)
    editFile(stepsPath(project), (text) => withChanges(text, changes));
}
