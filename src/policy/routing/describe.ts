// A profile and its reasons, in words.
import type { Config, Stage } from '../../config/types.ts';
import { titleOf } from '../context.ts';
import type { Job } from '../jobs/kind.ts';

/** Such as "UX → Coder with Accessibility → QA ∥ Security". */
export const describeStages = (config: Config, stages: Stage[]): string =>
  stages
    .map(({ role, beside, advisory, with: lenses = [] }, at) => {
      const titles = [role, ...lenses].map((name) => titleOf(config, name)).join(' with ');
      const link = beside ? ' ∥ ' : ' → ';
      return `${at === 0 ? '' : link}${titles}${advisory ? ', advising' : ''}`;
    })
    .join('');

/** Why each role is in or out. Nothing unless the step has been through triage. */
export function describeRoute(config: Config, job: Job): string[] {
  const route = job.kind === 'step' && job.route;
  if (!route) return [];
  const reasons = route.reasons.toSorted((a, b) => Number(b.admitted) - Number(a.admitted));
  return [
    `Triage took it for a task of the kind "${route.kind}".`,
    ...reasons.map(({ role, admitted, why }) => `  ${admitted ? 'In' : 'Out'}: ${titleOf(config, role)}, as ${why}.`),
  ];
}
