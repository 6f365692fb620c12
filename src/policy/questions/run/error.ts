import { firstLine, LEAVE, type Leave, RETRY_MENDED } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const errorQuestion: QuestionKind<'error', 'retry' | Leave> = {
  name: 'error',
  fields: {},
  title: 'Something went wrong',
  holds: 'job',
  recheckedBy: 'run-or-beat',
  options: { retry: RETRY_MENDED, ...LEAVE },
  record: firstLine,
};
