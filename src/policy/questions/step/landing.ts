import { assign } from '../../../base/data.ts';
import { onStep } from '../../context.ts';
import { firstLine, LEAVE, type Leave, RETRY } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const landingQuestion: QuestionKind<'landing', 'retry' | Leave> = {
  name: 'landing',
  fields: {},
  title: 'The step cannot land',
  holds: 'job',
  recheckedBy: 'run-or-beat',
  options: { retry: { label: RETRY, apply: onStep(({ job }) => assign(job, { reformats: 0 })) }, ...LEAVE },
  record: firstLine,
};
