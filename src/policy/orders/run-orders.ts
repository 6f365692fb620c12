// Orders about the work in flight. All but `pause` change a draft of the state.

import { assign, union, without } from '../../base/data.ts';
import { UsageError } from '../../base/errors.ts';
import { listOf, plural, the } from '../../base/text.ts';
import { describeSlot, resolveSlots, whyUnusable } from '../../config/models.ts';
import {
  attemptOf,
  cardOf,
  findCard,
  findJobId,
  findRole,
  jobOf,
  liveRuns,
  type ProjectState,
  runsOf,
  titleOf,
} from '../context.ts';
import { switchToBackup } from '../failover/backups.ts';
import { outagesIn, usableBackup } from '../failover/slots.ts';
import { contextOf } from '../jobs/find-context.ts';
import { withdraw } from '../questions/ask.ts';
import { kindOfQuestion, retryAtOnce } from '../questions/table.ts';
import { addNote } from '../stages/notes.ts';
import { builderOf } from '../stages/profile.ts';
import type { Run } from '../state/attempt.ts';
import type { State } from '../state/state.ts';
import type { OrderOutcome } from './apply-order.ts';
import type { OrderOf } from './order.ts';

/** Needs the state alone, so that a slip in the plan or the settings cannot keep the user from stopping the work. */
export function pause(before: State, { now }: OrderOf<'pause'>, checking = false) {
  const state = { ...structuredClone(before), paused: true, watching: false };
  const runs = liveRuns(state);
  for (const errand of state.errands) errand.paused = true;
  if (now) for (const run of runs) run.stop ??= 'pause';
  const busy = [runs.length > 0 && plural(runs.length, 'running worker'), checking && 'the running gates']
    .filter(Boolean)
    .join(' and ');
  if (!busy) return { state, reply: `${before.paused ? 'Already paused' : 'Paused'}. \`pitwall run\` goes on.` };
  if (now) return { state, reply: `Paused: stopping ${busy}, with the work kept.` };
  return { state, reply: `Pausing after ${busy}. \`pitwall pause --now\` stops at once.` };
}

export function resume({ state, plan }: ProjectState, order: OrderOf<'resume'>, now: number): OrderOutcome {
  const { anew, until, watch } = order;
  assign(state, { paused: false, onlyErrands: false, watching: watch ?? state.watching });
  for (const errand of state.errands) errand.paused = false;
  if (watch) state.until = undefined;
  if (!anew) return { reply: 'Going on.' };
  state.spent = { time: 0 };
  state.until = until && findCard(plan, until).id;
  withdraw(state, (question) => kindOfQuestion(question).recheckedBy !== undefined);
  for (const question of state.questions) retryAtOnce(question, now);
  for (const job of state.jobs) if (job.kind === 'step') job.reformats = 0;
  return { reply: 'Running.' };
}

export function stop({ state, plan, config }: ProjectState, { step }: OrderOf<'stop'>): OrderOutcome {
  const id = findJobId({ plan, state }, step);
  const runs = runsOf(jobOf(state, id));
  if (runs.length === 0)
    throw new UsageError(`No worker is running on ${id}. \`pitwall pause --now\` stops everything else.`);
  for (const run of runs) run.stop = 'stop';
  const titles = union(runs.map(({ role }) => the(titleOf(config, role))));
  return { reply: `Stopping ${listOf(titles)} on ${id}. Its work is kept.` };
}

export function addUsersNote({ state, plan }: ProjectState, { step, words }: OrderOf<'note'>): OrderOutcome {
  const id = findJobId({ plan, state }, step);
  const job = jobOf(state, id);
  const card = cardOf(plan, id);
  if (card) {
    const when = card.status === 'done' ? 'if the step is done again' : 'from the next launch';
    return { notes: [{ id, text: words }], reply: `Saved in the card: the note reaches the workers on ${id} ${when}.` };
  }
  if (!job) throw new UsageError(`${id} has not started. Try again once it has.`);
  addNote(job, words);
  return { reply: `Saved: the note reaches the workers on ${id} from the next launch.` };
}

export function setBackup(files: ProjectState, { role: name, use, words }: OrderOf<'backup'>): OrderOutcome {
  const { state, config } = files;
  const role = findRole(files, name);
  const [title, { backup }] = [titleOf(config, role), resolveSlots(config, role)];
  const allows = use === 'on' || use === 'always';
  if (allows && !backup)
    throw new UsageError(`${title} has no backup. Set one with \`pitwall model ${role} HARNESS MODEL --backup\`.`);
  const refusal = allows && backup && whyUnusable(config, backup);
  if (refusal) throw new UsageError(`${title}'s backup may not be used: ${refusal}`);

  const list = use === 'on' || use === 'off' ? 'onBackup' : 'backupAlways';
  state[list] = allows ? union(state[list], [role]) : without(state[list], role);
  if (allows) endOutages(files, role);
  for (const job of use === 'off' ? state.jobs : []) {
    for (const { failover } of [job, ...job.attempts.flatMap(({ racer }) => racer ?? [])])
      failover.onBackup = without(failover.onBackup, role);
    job.failover.backupAllowed = without(job.failover.backupAllowed, role);
  }
  const slot = backup && describeSlot(backup);
  const said = {
    on: `${title} runs on its backup, ${slot}, from the next launch`,
    off: `${title} runs on its primary from the next launch`,
    always: `${title} may use its backup, ${slot}, whenever its primary fails`,
    never: `${title} asks before it uses its backup`,
  }[use];
  return { reply: `${said}.`, record: { title: `${title}: backup ${use}`, answer: said, words: words || undefined } };
}

/** A yes to the backup also answers any question that was waiting for one. */
function endOutages({ state, config }: ProjectState, role: string): void {
  for (const question of outagesIn(state)) {
    const { outage } = question;
    const job = jobOf(state, question.step);
    if (!job || question.role !== role || !usableBackup(config, role, outage.slot, outage)) continue;
    switchToBackup({ job, attempt: attemptOf(job, question.attempt) }, role);
    withdraw(state, (each) => each === question);
  }
}

/** The runs that get a note at once. On a step that is the builder's, so that no judge knows more than it did. */
export function runsToSteer(files: ProjectState, step: string, now: number): Run[] {
  const context = contextOf(files, { step }, now);
  return runsOf(context?.job).filter(
    ({ role, sitting }) => context?.kind !== 'step' || (!sitting && role === builderOf(context)),
  );
}
