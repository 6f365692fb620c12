import { currentState } from '../../engine/files.ts';
import { openProject } from '../../engine/project.ts';
import type { Command } from '../command.ts';
import { goOnWith, startErrand } from '../errand.ts';

export const run: Command = async (invocation) => {
  const project = await openProject(invocation.io.cwd);
  const [hint] = invocation.args;
  if (!hint && currentState(project).errands.some(({ kind }) => kind === 'debate'))
    return goOnWith(project, invocation, ['debate'], 'The list has just been settled.');
  return startErrand(project, invocation, {
    type: 'errand',
    kind: 'debate',
    words: hint || 'What deserves debate here?',
  });
};
