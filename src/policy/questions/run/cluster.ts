import { firstLine, LEAVE, type Leave, RETRY_MENDED } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const clusterQuestion: QuestionKind<'cluster', 'retry' | Leave> = {
  name: 'cluster',
  fields: {},
  title: 'The cluster cannot run the lane',
  holds: 'job',
  recheckedBy: 'run-or-beat',
  options: { retry: RETRY_MENDED, ...LEAVE },
  record: firstLine,
};
