// Orders about the work in flight. All but `pause` change a draft of the state.

import { UsageError } from '../base/errors.ts';
import { assign } from '../base/record.ts';
import { listOf, plural, the } from '../base/text.ts';
import { refusalOf, slotsOf } from '../config/models.ts';
import { describeSlot } from '../config/slot.ts';
import type { State } from '../memory/state.ts';
import { addNote } from './answer-effects.ts';
import { switchToBackup } from './backups.ts';
import { type Files, jobOf, titleOf, union, without } from './files.ts';
import { findCard, findJobId, findRole } from './lookup.ts';
import type { OrderOf } from './order.ts';
import { KINDS, withdraw } from './questions.ts';
import type { Ruling } from './ruling.ts';
import { STOPPED_BY_HUMAN } from './run-ended.ts';
import { usableBackup } from './slots.ts';

/** Needs the state alone, so that a slip in the plan or the settings cannot keep the Human from stopping the work. */
export function pause(before: State, { now }: OrderOf<'pause'>, checking = false): Ruling {
  const state = { ...structuredClone(before), paused: true, watching: false };
  const runs = state.jobs.flatMap((job) => job.runs);
  for (const errand of state.errands) errand.paused = true;
  if (now) for (const run of runs) run.stop ??= 'you paused';
  const busy = [runs.length > 0 && plural(runs.length, 'running worker'), checking && 'the running gates']
    .filter(Boolean)
    .join(' and ');
  if (!busy) return { state, reply: `${before.paused ? 'Already paused' : 'Paused'}. \`pitwall run\` goes on.` };
  return {
    state,
    reply: now
      ? `Paused: stopping ${busy}, with the work kept.`
      : `Pausing after ${busy}. \`pitwall pause --now\` stops at once.`,
  };
}

export function resume({ state, plan }: Files, { anew, until, watch }: OrderOf<'resume'>, now: number): Ruling {
  assign(state, { paused: false, onlyErrands: false, watching: watch ?? state.watching });
  for (const errand of state.errands) errand.paused = false;
  if (watch) state.until = undefined;
  if (!anew) return { state, reply: 'Going on.' };
  state.spent = { time: 0 };
  state.until = until && findCard(plan, until).id;
  withdraw(state, ({ kind }) => KINDS[kind].rechecked === true);
  for (const { outage } of state.questions) if (outage) outage.retryAt = now;
  for (const job of state.jobs) job.reformats = 0;
  return { state, reply: 'Running.' };
}

export function stop({ state, plan, config }: Files, { step }: OrderOf<'stop'>): Ruling {
  const id = findJobId({ plan, state }, step);
  const runs = jobOf(state, id)?.runs ?? [];
  if (runs.length === 0)
    throw new UsageError(`No worker is running on ${id}. \`pitwall pause --now\` stops everything else.`);
  for (const run of runs) run.stop = STOPPED_BY_HUMAN;
  return {
    state,
    reply: `Stopping ${listOf(union(runs.map(({ role }) => the(titleOf(config, role)))))} on ${id}. Its work is kept.`,
  };
}

export function note({ state, plan }: Files, { step, words }: OrderOf<'note'>): Ruling {
  const id = findJobId({ plan, state }, step);
  const job = jobOf(state, id);
  if (!job) throw new UsageError(`${id} is not in flight. Write the note into its card instead.`);
  addNote({ job }, words);
  return { state, reply: `Saved: the note reaches the workers on ${id} from the next launch.` };
}

export function setBackup(files: Files, { role: name, use, words }: OrderOf<'backup'>): Ruling {
  const { state, config } = files;
  const role = findRole(files, name);
  const [title, { backup }] = [titleOf(config, role), slotsOf(config, role)];
  const allows = use === 'on' || use === 'always';
  if (allows && !backup)
    throw new UsageError(`${title} has no backup. Set one with \`pitwall model ${role} HARNESS MODEL --backup\`.`);
  const refusal = allows && backup && refusalOf(config, backup);
  if (refusal) throw new UsageError(`${title}'s backup may not be used: ${refusal}`);

  const list = use === 'on' || use === 'off' ? 'onBackup' : 'backupAlways';
  state[list] = allows ? union(state[list], [role]) : without(state[list], role);
  if (allows) endOutages(files, role);
  for (const job of use === 'off' ? state.jobs : []) {
    job.onBackup = without(job.onBackup, role);
    job.backupAllowed = without(job.backupAllowed, role);
  }
  const slot = backup && describeSlot(backup);
  const said = {
    on: `${title} runs on its backup, ${slot}, from the next launch`,
    off: `${title} runs on its primary from the next launch`,
    always: `${title} may use its backup, ${slot}, whenever its primary fails`,
    never: `${title} asks before it uses its backup`,
  }[use];
  return {
    state,
    reply: `${said}.`,
    record: { title: `${title}: backup ${use}`, answer: said, words: words || undefined },
  };
}

/** A yes to the backup also answers any question that was waiting for one. */
function endOutages({ state, config }: Files, role: string): void {
  for (const question of state.questions) {
    const [job, { outage }] = [jobOf(state, question.step), question];
    if (!job || !outage || question.role !== role || !usableBackup(config, role, outage.slot, outage)) continue;
    switchToBackup({ job }, role);
    withdraw(state, (each) => each === question);
  }
}
