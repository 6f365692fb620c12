import { oneLine } from '../base/text.ts';
import { isErrandId } from '../memory/errands.ts';
import type { GateResult, Job } from '../memory/job.ts';
import type { JobEvent } from './events.ts';
import { excerptOf } from './gates.ts';

/** A question, unless the change is the cause or the Human has said that the step must mend it. */
export function questionAboutService(job: Job, result: GateResult | undefined): JobEvent | undefined {
  if (!result?.service) return undefined;
  const isTheSteps = result.status === 'red' || job.baseline === 'waived';
  if (isTheSteps && job.kind === 'step' && job.candidate.files > 0) return undefined;
  const blame = job.kind === 'step' && job.candidate.files > 0 ? ', with the change or without' : '';
  const text = `The service ${result.service} (\`${oneLine(result.command, 200)}\`) does not get ready${blame}. No attempt has been counted.\n${excerptOf(result, 1200)}`;
  // An errand has no Coder to hand it to.
  const options = isErrandId(job.id) ? ['retry', 'drop'] : undefined;
  return { type: 'asked', question: { kind: 'service', text, options } };
}
