import { onStep, type StepContext } from '../../context.ts';
import { objectionsTo, recordFindings } from '../../stages/objections.ts';
import { addFact, lastApproach, sendBack } from '../../stages/send-back.ts';
import { firstLine, LEAVE, type Leave, OVERRULE } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const objectionQuestion: QuestionKind<'objection', 'retry' | 'overrule' | Leave> = {
  name: 'objection',
  fields: {},
  title: "{role}'s objection stands",
  holds: 'job-not-lane',
  options: {
    retry: { label: 'The objection stands; send it back', wantsNote: true, isNoteForCard: true, apply: onStep(uphold) },
    overrule: OVERRULE,
    ...LEAVE,
  },
  // The rest may name a weakness.
  record: firstLine,
};

function uphold(context: StepContext): void {
  for (const { role, findings } of objectionsTo(context)) recordFindings(context, role, findings);
  addFact(context, { ...lastApproach(context), observed: '', why: 'the user upheld the objection' });
  sendBack(context);
}
