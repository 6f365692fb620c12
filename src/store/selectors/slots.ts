import { union } from '../../base/data.ts';
import { lastCall } from '../../base/last-call.ts';
import { AUTO } from '../../config/defaults.ts';
import {
  type Audience,
  describeSlot,
  lackOf,
  MAIN,
  resolveSlots,
  resolveTeam,
  type Slot,
  usualAudience,
  whyNotAllowed,
} from '../../config/models.ts';
import { findTriageRole } from '../../config/roles/traits.ts';
import { HARNESS_NAMES, isSteerable } from '../../harness/registry.ts';
import { jobOf, type ProjectState } from '../../policy/context.ts';
import { liveSlot } from '../../policy/failover/slots.ts';
import { profileOf } from '../../policy/stages/profile.ts';
import type { StoreState } from '../dashboard.ts';
import { keyFor } from '../keymap/bindings.ts';
import type { SlotName } from '../slices/dialog.ts';
import { roleTitle } from './runs.ts';

/** Main, and whoever works on this plan: on an errand, on an open card, or on any other. */
export const rolesInUse = lastCall(({ config, plan, state }: ProjectState): string[] => {
  const cards = plan.cards.filter(({ status }) => status !== 'skipped');
  const inOrder = cards.toSorted((a, b) => Number(b.status === 'open') - Number(a.status === 'open'));
  const profiles = inOrder.map((card) => profileOf(config, card, jobOf(state, card.id)));
  const stages =
    cards.length > 0 ? profiles.flatMap(({ stages }) => stages) : (config.profiles.get(config.profile) ?? []);
  const triage = profiles.some(({ name }) => name === AUTO) ? findTriageRole(config) : undefined;
  const planner = cards.length === 0 ? [...config.roles.values()].find(({ duties }) => duties.plan) : undefined;
  const onErrands = state.errands.flatMap(({ parts }) => parts.map(({ role }) => role));
  const roles = [MAIN, planner?.name, ...onErrands, triage?.name, ...stages.map(({ role }) => role)];
  return [...new Set(roles.flatMap((role) => role ?? []))];
});

/** Those in use, those with a model of their own, and then the rest, as far as they or their models match the search. */
export function shownRoles(state: StoreState): string[] {
  const { config } = state.files;
  const search = state.search.trim().toLowerCase();
  const own = Object.keys(config.models).filter((role) => config.roles.has(role));
  const all = [...new Set([...rolesInUse(state.files), ...own, ...config.roles.keys()])];
  if (!search) return all;
  const named = all.filter((role) => `${role} ${roleTitle(state, role)}`.toLowerCase().includes(search));
  const hasModel = (role: string) =>
    Object.values(resolveSlots(config, role)).some((slot) => slot && describeSlot(slot).toLowerCase().includes(search));
  return named.length > 0 ? named : all.filter(hasModel);
}

export function selectedSlot(state: StoreState): SlotName {
  const roles = shownRoles(state);
  const role = roles.find((role) => role === state.chosen.models) ?? roles[0] ?? MAIN;
  return { role, which: state.chosen.slot === 'backup' ? 'backup' : 'primary' };
}

export function slotFacts(state: StoreState, { role, which }: SlotName) {
  const { config } = state.files;
  const slot = resolveSlots(config, role)[which];
  const source = followedRole(state, { role, which });
  return {
    slot,
    isLive: slot !== undefined && isOnBackup(state, role) === (which === 'backup'),
    isAlways: which === 'backup' && isAlways(state, role),
    follows: source && roleTitle(state, source),
    refusal: slot && whyNotAllowed(config, slot),
    lack: slot && lackOf(config, slot),
    isOwn: config.ownModels[role]?.[which] !== undefined,
    team: resolveTeam(config, role),
  };
}

/** Whom the next change of a slot is for, if the user has said. */
export const chosenAudience = ({ chosen }: StoreState): Audience | undefined =>
  (['mine', 'shared'] as const).find((audience) => audience === chosen.audience);

export const isForMe = (state: StoreState): boolean =>
  (chosenAudience(state) ?? usualAudience(state.files.config)) === 'mine';

/** The role whose slot this one follows, if it has none of its own. */
function followedRole({ files }: StoreState, { role, which }: SlotName): string | undefined {
  const own = files.config.models[role];
  const written = own?.[which] ?? (which === 'primary' ? own?.team?.[0] : undefined);
  if (typeof written === 'string') return written.slice(1);
  return written || role === MAIN ? undefined : MAIN;
}

/** Whether the role's next launch uses its backup, by a switch or after a failure in some step. */
export const isOnBackup = ({ files }: StoreState, role: string): boolean =>
  Boolean(liveSlot(files, role)?.backup) ||
  files.state.jobs.some((job) => job.attempts.some((attempt) => liveSlot(files, role, job, attempt)?.backup));

export function rolesOnBackup(state: StoreState): { title: string; slot?: Slot }[] {
  const { config, state: kept } = state.files;
  return union(
    kept.onBackup,
    kept.jobs.flatMap(({ failover }) => failover.onBackup),
  )
    .filter((role) => isOnBackup(state, role))
    .map((role) => ({ title: roleTitle(state, role), slot: resolveSlots(config, role).backup }));
}

/** Whether the user has given a standing yes to the role's backup. */
const isAlways = ({ files }: StoreState, role: string): boolean => files.state.backupAlways.includes(role);

export const noBackup = (state: StoreState, role: string): string | false =>
  !resolveSlots(state.files.config, role).backup &&
  `${roleTitle(state, role)} has no backup. Choose one in Models (${keyFor(state, 'view-models')}).`;

/** The roles with work ahead whose backup needs a yes. */
export function rolesThatWouldWait(state: StoreState): string[] {
  const { plan, config } = state.files;
  const roles = plan.cards
    .filter(({ status }) => status === 'open')
    .flatMap((card) => profileOf(config, card, jobOf(state.files.state, card.id)).stages.map(({ role }) => role));
  return [...new Set(roles)].filter((role) => resolveSlots(config, role).backup && !isAlways(state, role));
}

export const allowedHarnesses = ({ files: { config } }: StoreState): string[] =>
  [...new Set([...HARNESS_NAMES, ...Object.keys(config.harnesses)])].filter(
    (name) => config.allow.harnesses?.includes(name) ?? true,
  );

export const canBeSteered = ({ files }: StoreState, slot: Slot): boolean =>
  isSteerable(slot, files.config.harnesses[slot.harness]);
