// A step under `auto` starts with one run that says what kind of task it is.

import type { WorkerResult } from '../../base/contract.ts';
import { union } from '../../base/data.ts';
import { listOf, the } from '../../base/text.ts';
import { AUTO, DEFAULT_PROFILE } from '../../config/defaults.ts';
import { isReviewed } from '../../config/roles/profiles.ts';
import { findTriageRole } from '../../config/roles/traits.ts';
import type { Role } from '../../config/types.ts';
import { nameIn, type StepContext } from '../context.ts';
import type { Decision } from '../decision.ts';
import { asking } from '../questions/ask.ts';
import { errorQuestion } from '../questions/run/error.ts';
import { decideLaunch } from '../runs/launch.ts';
import { firstJudge, profileOf, stageRolesOf } from '../stages/profile.ts';
import { admit, kindsOf } from './admit.ts';
import { arrange } from './arrange.ts';
import { rankFor } from './learning.ts';

export function decideTriage(context: StepContext): Decision | undefined {
  const { job, card, config } = context;
  if (profileOf(config, card, job).name !== AUTO || job.route?.card === card.digest) return undefined;
  const role = findTriageRole(config);
  if (!role) return asking(errorQuestion, { text: `The profile ${AUTO} needs a role with "output: triage".` });
  const reason = `${job.id} has the profile ${AUTO}, so ${the(role.title)} says what kind of task it is.`;
  return decideLaunch(context, { role: role.name, proves: [] }, reason);
}

/** Changes a draft. Gives the reason if the result cannot be used. */
export function onTriaged(context: StepContext, { name }: Role, result: WorkerResult): string | undefined {
  const { job, attempt, card, roles } = context;
  const config = { ...context.config, roles };
  const kind = nameIn(result.kind ?? '', kindsOf(config));
  if (!kindsOf(config).includes(kind)) return `"${kind}" is no kind of task. They are ${listOf(kindsOf(config), 40)}.`;
  const named = union((result.roles ?? []).slice(0, 10).map((role) => nameIn(role, [...config.roles.keys()])));
  const admitted = admit(config, card, kind, named, rankFor(context, kind));
  const stages = arrange(config, admitted);
  job.route = { kind, card: card.digest, stages, reasons: admitted.reasons };
  if (!isReviewed(stages, config.roles)) {
    const why = `no role here has a blocking evaluator, so the step goes as ${DEFAULT_PROFILE}`;
    job.route.stages = config.profiles.get(DEFAULT_PROFILE) ?? [];
    job.route.reasons = job.route.stages.map(({ role }) => ({ role, admitted: true, optional: false, why }));
  }
  job.facts = job.facts.filter(({ role }) => role !== name);
  // What was open under other stages must still be answered by someone.
  const staged = stageRolesOf(context);
  for (const finding of attempt.findings)
    if (!staged.includes(finding.role)) finding.role = firstJudge(config, card, job);
  return undefined;
}
