import { union } from '../../base/data.ts';
import { AUTO, DEFAULT_PROFILE } from '../../config/defaults.ts';
import { MAIN } from '../../config/models.ts';
import { isReviewed } from '../../config/roles/profiles.ts';
import { leavesWork } from '../../config/roles/traits.ts';
import type { Config, Role, Stage } from '../../config/types.ts';
import type { Card } from '../../memory/plan.ts';
import type { JobContext } from '../context.ts';
import type { Job } from '../jobs/kind.ts';
import { castFor } from '../runs/cast.ts';
import { oldSourceOf } from '../strength/standing.ts';

export interface Profile {
  name: string;
  stages: Stage[];
  /** Why the profile that the user chose became this one. */
  escalated?: string;
}

/** The stages that a card goes through, with any that the user has added. */
export function profileOf(config: Config, card: Card | undefined, job?: Job): Profile {
  if (!card || (job && job.kind !== 'step'))
    return { name: job?.kind ?? 'errand', stages: job?.addedRoles.map(plainStage) ?? [] };
  if (!job && card.role && asksOnlyForReport(config, card))
    return { name: 'report', stages: [plainStage(card.role.name)] };
  const chosen = card.profile?.name ?? config.profile;
  const unreviewed = !isReviewed(config.profiles.get(chosen) ?? [], castFor(config, card));
  const escalated = unreviewed ? (job?.escalated ?? whyReviewIsNeeded(config, card, job)) : undefined;
  const name = escalated ? DEFAULT_PROFILE : chosen;
  const routed = name === AUTO ? job?.route?.stages : undefined;
  const stages =
    routed ?? withCardsRole(config.profiles.get(name) ?? [], card.role && config.roles.get(card.role.name));
  // Whoever has objected judges the answer, whatever the profile is by then.
  const objectors = job?.objections.map(({ role }) => role) ?? [];
  const added = union(job?.addedRoles ?? [], objectors).filter((role) => !stages.some((stage) => stage.role === role));
  return { name, escalated, stages: [...stages, ...added.map(plainStage)] };
}

/** Its role changes nothing, and it names nothing to change or to run. */
export function asksOnlyForReport(config: Config, { role: named, targets, items }: Card): boolean {
  const role = named && config.roles.get(named.name);
  return Boolean(
    role && !leavesWork(role) && targets.length === 0 && items.every(({ commands }) => commands.length === 0),
  );
}

const plainStage = (role: string): Stage => ({ role, repairs: false });

/** A role that writes takes the place of the one that repairs. One that judges comes last, and one that advises first. */
function withCardsRole(stages: Stage[], role: Role | undefined): Stage[] {
  if (!role) return stages;
  const { name } = role;
  if (!leavesWork(role)) {
    if (stages.some((stage) => stage.role === name)) return stages;
    return role.judges ? [...stages, plainStage(name)] : [plainStage(name), ...stages];
  }
  const repairer = repairerOf({ stages });
  const isMoved = (stage?: Stage) => stage?.role === name && !stage.repairs;
  // Whoever ran beside the stage that goes must not come to run beside the one before it.
  const others = stages
    .map((stage, at) => (isMoved(stages[at - 1]) && !stages[at - 1]?.beside ? { ...stage, beside: undefined } : stage))
    .filter((stage) => !isMoved(stage));
  const renamed = (target?: string) => (target === repairer ? name : target);
  return others.map((stage) => ({
    ...stage,
    role: stage.repairs ? name : stage.role,
    revise: renamed(stage.revise),
    block: renamed(stage.block),
  }));
}

export const isJudge = (role: Role | undefined): boolean => role?.judges ?? false;

type Staged = Pick<JobContext, 'config' | 'card' | 'job'>;

export const stagesOf = ({ config, card, job }: Staged): Stage[] => profileOf(config, card, job).stages;

export const stageOf = (context: JobContext, role: string): Stage | undefined =>
  stagesOf(context).find((stage) => stage.role === role);

export const stageRolesOf = (context: JobContext): string[] => stagesOf(context).map(({ role }) => role);

/** The role to which work goes back. */
export function builderOf(context: Staged): string {
  const stages = stagesOf(context);
  return repairerOf({ stages }) ?? stages[0]?.role ?? MAIN;
}

/** The first to judge new work also judges whether it meets the reason for reopening. */
export function firstJudge(config: Config, card: Card, job?: Job): string {
  const { stages } = profileOf(config, card, job);
  const judges = ({ role, advisory }: Stage) =>
    role !== card.role?.name && !advisory && isJudge(config.roles.get(role));
  return (stages.find(judges) ?? stages[0])?.role ?? MAIN;
}

export const repairerOf = ({ stages }: Pick<Profile, 'stages'>): string | undefined =>
  stages.find((stage) => stage.repairs)?.role;

function whyReviewIsNeeded(config: Config, card: Card, job: Job | undefined): string | undefined {
  const unrunnable = card.items.find((item) => item.kind === 'objective' && item.commands.length === 0);
  const hasCommand =
    config.gates.length + config.landGates.length > 0 || card.items.some((item) => item.commands.length > 0);
  const candidates = job?.attempts.flatMap(({ candidate, racer }) => (racer ? [] : candidate)) ?? [];
  const [check] = candidates.flatMap(({ checks }) => checks);
  const [blast] = candidates.flatMap(({ blast }) => blast);
  if (card.risk === 'high') return 'its risk is high';
  if (card.role) return 'it names a specialist';
  if (unrunnable) return `${unrunnable.id} is no command, so it needs a tester`;
  if (!hasCommand) return 'it has no command gate';
  if (card.targets.length === 0) return 'it has no target list';
  if (job?.attempts.some((attempt) => oldSourceOf(attempt)?.outcome === 'passed'))
    return 'its new tests pass without the change';
  if (check) return `a check may have been weakened (${check.path})`;
  if (job?.breaches.some(({ kind }) => kind === 'command')) return 'a command was used against a convention';
  return blast && `it has blast radius (${blast.kind}: ${blast.path})`;
}

export const testWriterInDebt = (context: JobContext): string | undefined =>
  context.attempt.seenRed ? undefined : stagesOf(context).find(({ red }) => red)?.role;
