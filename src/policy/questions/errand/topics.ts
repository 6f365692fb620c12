import { union } from '../../../base/data.ts';
import { oneLine } from '../../../base/text.ts';
import { bullets } from '../../../memory/markdown/write.ts';
import { errandOfKind } from '../../context.ts';
import { dropping } from '../common-options.ts';
import type { QuestionKind } from '../kind.ts';
import { approving, SEND_BACK } from './proposal-options.ts';

export const topicsQuestion: QuestionKind<'topics', 'approve' | 'revise' | 'drop'> = {
  name: 'topics',
  fields: {},
  title: 'Topics for debate are proposed',
  holds: 'job-not-lane',
  options: {
    approve: approving('Let councils meet on these'),
    revise: SEND_BACK,
    drop: dropping('Keep the list as it is'),
  },
  draft: {
    read: (state, { step }) => bullets(errandOfKind(state, step, 'debate')?.topics ?? []),
    save({ state }, { step }, text) {
      const topics = topicsIn(text.split('\n'));
      if (topics.length === 0) return 'The list is empty. Write one topic on each line.';
      const errand = errandOfKind(state, step, 'debate');
      if (errand) errand.topics = topics;
      return undefined;
    },
  },
};

export function topicsIn(lines: string[]): string[] {
  const topics = lines.map((line) => oneLine(line, 300).replace(/^[-*+•]( |$)/, ''));
  return union(topics.map((topic) => topic.trim()).filter(Boolean));
}
