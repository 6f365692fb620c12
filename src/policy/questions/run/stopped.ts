import { LEAVE, type Leave, nothingMore } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';

export const stoppedQuestion: QuestionKind<'stopped', 'continue' | Leave> = {
  name: 'stopped',
  fields: {},
  title: '{role} is stopped',
  holds: 'job',
  recheckedBy: 'run',
  options: { continue: { label: 'Go on from the kept work', apply: nothingMore }, ...LEAVE },
};
