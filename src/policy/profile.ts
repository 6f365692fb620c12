import { DEFAULT_PROFILE } from '../config/defaults.ts';
import type { Config, Role, Stage } from '../config/types.ts';
import type { Card } from '../memory/plan.ts';
import type { Job } from '../memory/state.ts';

export interface Profile {
  name: string;
  stages: Stage[];
  /** Why the profile that the Human chose became this one. */
  escalated?: string;
}

/** The stages that a card goes through, with any that the Human has added. */
export function profileOf(config: Config, card: Card, job?: Job): Profile {
  if (job?.kind === 'audit') return { name: 'audit', stages: job.addedRoles.map((role) => ({ role, repairs: false })) };
  const chosen = card.profile?.name ?? config.profile;
  const unreviewed = !config.profiles.get(chosen)?.some(({ role }) => isEvaluator(config.roles.get(role)));
  const escalated = unreviewed ? (job?.escalated ?? whyReviewIsNeeded(config, card, job)) : undefined;
  const name = escalated ? DEFAULT_PROFILE : chosen;
  const stages = config.profiles.get(name) ?? [];
  const added = (job?.addedRoles ?? []).filter((role) => !stages.some((stage) => stage.role === role));
  return { name, escalated, stages: [...stages, ...added.map((role) => ({ role, repairs: false }))] };
}

/** Every role but one that writes the step's own files gives a verdict on someone else's work. */
export const isEvaluator = (role: Role | undefined): boolean => role !== undefined && role.writes !== 'targets';

export const repairerOf = ({ stages }: Profile): string | undefined => stages.find((stage) => stage.repairs)?.role;

function whyReviewIsNeeded(config: Config, card: Card, job: Job | undefined): string | undefined {
  const unrunnable = card.items.find((item) => item.kind === 'objective' && item.commands.length === 0);
  const hasCommand =
    config.gates.length + config.landGates.length > 0 || card.items.some((item) => item.commands.length > 0);
  const [check, blast] = [job?.candidate.checks[0], job?.candidate.blast[0]];
  if (card.risk === 'high') return 'its risk is high';
  if (unrunnable) return `${unrunnable.id} is no command, so it needs a tester`;
  if (!hasCommand) return 'it has no command gate';
  if (card.targets.length === 0) return 'it has no target list';
  if (check) return `a check may have been weakened (${check.path})`;
  if (job?.breaches.some(({ kind }) => kind === 'command')) return 'a command was used against a convention';
  return blast && `it has blast radius (${blast.kind}: ${blast.path})`;
}
