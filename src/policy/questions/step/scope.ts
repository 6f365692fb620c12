import { union } from '../../../base/data.ts';
import { listOf } from '../../../base/text.ts';
import { onStep, type StepContext } from '../../context.ts';
import { mayBeAskedFor } from '../../stages/notes.ts';
import { addFact, lastApproach, sendBack } from '../../stages/send-back.ts';
import { LEAVE, type Leave, WIDEN } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const scopeQuestion: QuestionKind<'scope', 'widen' | 'refuse' | Leave> = {
  name: 'scope',
  fields: {},
  title: 'The change needs a wider scope',
  holds: 'job-not-lane',
  options: { widen: WIDEN, refuse: { label: 'Keep the scope and send it back', apply: onStep(refuse) }, ...LEAVE },
};

function refuse(context: StepContext): void {
  const { job, attempt } = context;
  if (!attempt.wider) return;
  const { paths, role } = attempt.wider;
  const needed = attempt.wider.needed || mayBeAskedFor(context, attempt.wider);
  job.scopeRefused = union(job.scopeRefused, paths);
  attempt.wider = undefined;
  if (!needed) return;
  addFact(context, { ...lastApproach(context), observed: '', why: `the user refused the change to ${listOf(paths)}` });
  sendBack(context, role);
}
