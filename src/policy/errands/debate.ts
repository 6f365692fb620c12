// The list of what deserves a council: proposed from the repository, and agreed to by the user.

import { assign } from '../../base/data.ts';
import { plural, The } from '../../base/text.ts';
import { bullets, fenced, section } from '../../memory/markdown/write.ts';
import { titleOf } from '../context.ts';
import { hasAnyTeam } from '../council/members.ts';
import { asking } from '../questions/ask.ts';
import { topicsIn, topicsQuestion } from '../questions/errand/topics.ts';
import { partOf } from '../runs/cast.ts';
import { flag, names } from '../state/values.ts';
import type { ErrandKind } from './kind.ts';
import { launchPart, onDuty } from './parts.ts';

const NO_TEAM = ' No council meets until a role has a `team` under `models` in .pitwall/config.yaml.';

const fields = { topics: names, sentBack: flag, approved: names };

export const debateErrand: ErrandKind<'debate', typeof fields> = {
  name: 'debate',
  words: { doing: 'Finding topics', result: 'List' },
  fields,
  others: 'refused',
  parts: (config) => [onDuty(config, 'debate')],
  next(context) {
    const { errand, config } = context;
    const { topics, sentBack, approved } = errand;
    if (topics.length === 0 || sentBack) return launchPart(context, 'looks for what deserves debate');
    const counted = plural(topics.length, 'topic');
    if (approved.includes('topics')) {
      const news = `The setting \`debate\` now has ${counted}.${hasAnyTeam(config) ? '' : NO_TEAM}`;
      const changes = { settings: { debate: topics } };
      return { type: 'close', changes, news, reason: 'You agreed, so the list is set.' };
    }
    const { role } = partOf(errand);
    const text = `${The(titleOf(config, role))} proposes ${counted} on which a council should meet.`;
    return asking(topicsQuestion, { role, text }, 'Councils cost many runs, so only you can say what deserves one.');
  },
  onResult({ errand }, { result }) {
    const topics = topicsIn(result.topics ?? []);
    if (topics.length === 0) return 'Its result has no "topics".';
    assign(errand, { topics, sentBack: false });
    return undefined;
  },
  matter: ({ errand, config }) => [
    section('Request', fenced(errand.text)),
    section('The list as it is', bullets(config.debate)),
    section('Your list, which was sent back', bullets(errand.topics)),
  ],
};
