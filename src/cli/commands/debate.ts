import { currentState } from '../../engine/files.ts';
import { openTrusted } from '../../engine/trust.ts';
import { type About, type Command, DETACH } from '../command.ts';
import { goOnWith, startErrand } from '../errand.ts';

export const about: About = {
  usage: '[hint...]',
  summary: 'Have the Architect propose the topics on which councils meet',
  flags: DETACH,
  changes: true,
  examples: ['debate', 'debate "Think of the saved games"'],
  page: 'teams.md#councils',
};

export const run: Command = async (invocation) => {
  const project = await openTrusted(invocation.io.cwd);
  const [hint] = invocation.args;
  if (!hint && currentState(project).errands.some(({ kind }) => kind === 'debate'))
    return goOnWith(project, invocation, ['debate'], 'The list has just been settled.');
  return startErrand(project, invocation, {
    type: 'errand',
    kind: 'debate',
    words: hint || 'What deserves debate here?',
  });
};
