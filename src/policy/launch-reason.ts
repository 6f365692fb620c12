import { shortHash } from '../base/format.ts';
import { capitalised, listOf, the } from '../base/text.ts';
import { titleOf, type Work } from './files.ts';
import { resultsOf } from './gates.ts';
import { describeStages } from './graph/describe.ts';
import { isEvaluator, profileOf } from './profile.ts';
import type { Debt } from './standing.ts';

/** The sentence that tells the Human why a stage's worker starts now. */
export function whyLaunch({ job, card, config }: Work, { role, proves, followUp }: Debt): string {
  const title = the(titleOf(config, role));
  const task = proves.length > 0 ? listOf(proves) : job.id;
  const fact = job.facts.at(-1);
  if (followUp) return `${task} came up after ${title} had passed, so it answers that alone.`;
  if (job.handoffs.some(({ builtOn }) => builtOn.card !== card.digest))
    return `The card was edited, so ${title} goes over ${job.id} again.`;
  if (job.unfinished === role)
    return `The last run left work without an accepted result, so ${title} goes on with ${job.id}.`;
  if (isEvaluator(config.roles.get(role))) {
    const gates = resultsOf(job).length > 0 ? 'The gates are green on' : 'There is no gate to run on';
    return `${gates} ${shortHash(job.candidate.tree)}, so ${title} judges ${task}.`;
  }
  if (job.route && !fact && job.handoffs.length === 0) {
    const stages = describeStages(config, profileOf(config, card, job).stages);
    return `As a task of the kind "${job.route.kind}", ${job.id} goes ${stages}, so ${title} starts on ${task}.`;
  }
  return fact
    ? `${capitalised(fact.why)}, so ${title} ${fact.role === role ? 'tries again' : 'goes to work'}.`
    : `The lane is ready, so ${title} starts on ${task}.`;
}
