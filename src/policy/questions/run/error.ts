import { onJob } from '../../context.ts';
import { recallMembers } from '../../council/members.ts';
import { firstLine, LEAVE, type Leave, RETRY } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const errorQuestion: QuestionKind<'error', 'retry' | Leave> = {
  name: 'error',
  fields: {},
  title: 'Something went wrong',
  holds: 'job',
  recheckedBy: 'run-or-beat',
  options: { retry: { label: RETRY, apply: onJob(recallMembers) }, ...LEAVE },
  record: firstLine,
};
