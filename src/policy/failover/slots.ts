// Which model plays a role. A backup is used only on the user's recorded yes.

import type { Failure, FailureClass } from '../../base/contract.ts';
import { digestOf } from '../../base/data.ts';
import { accountOf, resolveSlots, resolveTeam, type Slot, sameSlot, whyUnusable } from '../../config/models.ts';
import type { Config } from '../../config/types.ts';
import { cardOf, isPaused, type JobContext, jobOf, type ProjectState, unmetDependencies } from '../context.ts';
import type { Job } from '../jobs/kind.ts';
import type { Question, QuestionOf } from '../questions/table.ts';
import { raceOf } from '../races/race.ts';
import type { Attempt } from '../state/attempt.ts';
import type { Race } from '../state/job.ts';
import { setbacksOf } from '../state/setbacks.ts';
import type { State } from '../state/state.ts';

// These fail every model on the account, so a backup on it would fail too.
const WHOLE_ACCOUNT: FailureClass[] = ['login', 'billing', 'not-installed'];
// These tend to, so other roles wait, but another model there may have a limit of its own.
const SHARED: FailureClass[] = [...WHOLE_ACCOUNT, 'usage-limit', 'rate-limit', 'overload', 'network'];

export function liveSlot({ state, config }: ProjectState, role: string, job?: Job, attempt?: Attempt) {
  const { primary: usual, backup } = resolveSlots(config, role);
  const primary = racersSlot(config, role, raceOf(job), attempt) ?? usual;
  const fellBack =
    job && setbacksOf({ job, attempt }).failover.onBackup.includes(role) && mayFallBack(state, job, role);
  if (backup && (fellBack || state.onBackup.includes(role))) return { slot: backup, backup: true };
  return primary && { slot: primary, backup: false };
}

/** Racers take the team's slots in turn, less those that this user cannot run. The winner keeps its own. */
function racersSlot(config: Config, role: string, race?: Race, attempt?: Attempt): Slot | undefined {
  if (race?.role !== role) return undefined;
  const number = attempt?.racer?.number ?? (race.primary === primaryDigest(config, role) && race.winner?.racer);
  const team = resolveTeam(config, role).filter((slot) => !whyUnusable(config, slot));
  return number ? team[(number - 1) % team.length] : undefined;
}

export const primaryDigest = (config: Config, role: string): string => digestOf([resolveSlots(config, role).primary]);

export const mayFallBack = (state: ProjectState['state'], job: Job, role: string): boolean =>
  job.failover.backupAllowed.includes(role) || state.backupAlways.includes(role);

/** The role's backup, if it could work where `failed` did not. */
export function usableBackup(config: Config, role: string, failed: Slot, failure: Failure): Slot | undefined {
  const { backup } = resolveSlots(config, role);
  if (!backup || sameSlot(backup, failed) || whyUnusable(config, backup)) return undefined;
  const sameAccount = accountOf(backup) === accountOf(failed);
  const failsToo =
    WHOLE_ACCOUNT.includes(failure.class) || (SHARED.includes(failure.class) && backup.model === failed.model);
  return sameAccount && failsToo ? undefined : backup;
}

export const affects = (failed: Slot, failure: Failure, other: Slot | undefined): boolean =>
  other !== undefined && SHARED.includes(failure.class) && accountOf(other) === accountOf(failed);

export type Outage = QuestionOf<'model-failure'>;

export const outagesIn = ({ questions }: State): Outage[] => questions.filter((each) => each.kind === 'model-failure');

/** In a race, each racer has its own. */
export const isOwnOutage = ({ job, attempt }: JobContext, question: Question): boolean =>
  question.kind === 'model-failure' &&
  question.step === job.id &&
  (question.attempt ?? attempt.number) === attempt.number;

/** Another step's or racer's question about the account that this role would run on. It waits on that one too. */
export function sharedOutage(context: JobContext, role: string): Outage | undefined {
  const { state, job, attempt } = context;
  const outages = outagesIn(state);
  if (mayFallBack(state, job, role) || outages.some((each) => isOwnOutage(context, each))) return undefined;
  const slot = liveSlot(context, role, job, attempt)?.slot;
  const isAwaited = (each: Outage) => nextTry(context, each) > (willTryAgain(context, each) ? 0 : context.now);
  const isShared = ({ step, outage }: Outage) =>
    affects(outage.slot, outage, slot) || (step === job.id && slot !== undefined && sameSlot(outage.slot, slot));
  return outages.find((each) => isShared(each) && isAwaited(each));
}

/** One whose job is held in some other way finds out nothing for the others. */
export function willTryAgain(files: ProjectState, outage: Outage): boolean {
  const { plan, state } = files;
  const { step } = outage;
  const card = cardOf(plan, step);
  const isWaiting =
    state.errands.some(({ about }) => about === step) || (card && unmetDependencies(files, card).length > 0);
  const hasLane = jobOf(state, step)?.attempts.some(({ lane }) => lane);
  const isAlone = state.questions.every(
    (each) => each.step !== step || each.kind === outage.kind || each.kind === 'offer',
  );
  return Boolean(hasLane) && isAlone && !isWaiting && !isPaused(state, step);
}

/** Changes when the user changes what the role would run on. */
export const slotSetting = ({ state, config }: ProjectState, role: string, failedBackup: boolean): string => {
  const { primary, backup } = resolveSlots(config, role);
  return digestOf([primary, (failedBackup || state.onBackup.includes(role)) && backup, ...resolveTeam(config, role)]);
};

/** When a failed model is tried again: at once, if the user has changed what the role runs on. */
export const nextTry = (files: ProjectState, { outage, role }: Outage): number =>
  outage.setting === slotSetting(files, role, outage.backup) ? outage.retryAt : 0;
