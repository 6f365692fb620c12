// A step under `auto` starts with one run that says what kind of task it is.
import type { WorkerResult } from '../../base/contract.ts';
import { listOf, the } from '../../base/text.ts';
import { AUTO, DEFAULT_PROFILE } from '../../config/defaults.ts';
import { isReviewed } from '../../config/profiles.ts';
import { triageRoleOf } from '../../config/traits.ts';
import type { Role } from '../../config/types.ts';
import { asking, type Move } from '../actions.ts';
import { union, type Work } from '../files.ts';
import { launchMove } from '../launch-move.ts';
import { nameIn } from '../naming.ts';
import { judgeOf, profileOf } from '../profile.ts';
import { admit, kindsOf } from './admit.ts';
import { arrange } from './arrange.ts';
import { rankFor } from './learning.ts';

export function triageMove(work: Work): Move | undefined {
  const { job, card, config } = work;
  if (profileOf(config, card, job).name !== AUTO || job.route?.card === card.digest) return undefined;
  const role = triageRoleOf(config);
  if (!role) return asking({ kind: 'error', text: `The profile ${AUTO} needs a role with "output: triage".` });
  const reason = `${job.id} has the profile ${AUTO}, so ${the(role.title)} says what kind of task it is.`;
  return launchMove(work, { role: role.name, proves: [] }, reason);
}

/** Changes a draft. Gives the reason if the result cannot be used. */
export function onTriaged(work: Work, { name }: Role, result: WorkerResult): string | undefined {
  const { job, card, config } = work;
  const kind = nameIn(result.kind ?? '', kindsOf(config));
  if (!kindsOf(config).includes(kind)) return `"${kind}" is no kind of task. They are ${listOf(kindsOf(config), 40)}.`;
  const named = union((result.roles ?? []).slice(0, 10).map((role) => nameIn(role, [...config.roles.keys()])));
  const admitted = admit(config, card, kind, named, rankFor(work, kind));
  const stages = arrange(config, admitted);
  job.route = { kind, card: card.digest, stages, reasons: admitted.reasons };
  if (!isReviewed(stages, config.roles)) {
    const why = `no role here has a blocking evaluator, so the step goes as ${DEFAULT_PROFILE}`;
    job.route.stages = config.profiles.get(DEFAULT_PROFILE) ?? [];
    job.route.reasons = job.route.stages.map(({ role }) => ({ role, admitted: true, optional: false, why }));
  }
  job.facts = job.facts.filter(({ role }) => role !== name);
  // What was open under other stages must still be answered by someone.
  const profile = profileOf(config, card, job);
  for (const finding of job.findings)
    if (!profile.stages.some(({ role }) => role === finding.role)) finding.role = judgeOf(config, profile, card);
  return undefined;
}
