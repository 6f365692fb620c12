import { resolve } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import { readUserFile } from '../../base/files.ts';
import { withoutBom } from '../../base/text.ts';
import { openTrusted } from '../../engine/trust.ts';
import { type About, type Command, DETACH, textFlag } from '../command.ts';
import { goOnWith, startErrand } from '../errand.ts';

export const about: About = {
  usage: '[goal...]',
  summary: 'Have the Architect question you and propose cards',
  details: 'Alone, it goes on with the plan under way.',
  flags: { '--file <path>': 'read the goal from a file', ...DETACH },
  changes: true,
  examples: ['plan "A CLI that totals a shopping cart"', 'plan --file spec.md'],
  page: 'planning.md',
};

export const run: Command = async (invocation) => {
  const { args, flags, io } = invocation;
  const [goal = ''] = args;
  const project = await openTrusted(io.cwd);
  const file = textFlag(flags.file);
  if (!goal && file === undefined)
    return goOnWith(
      project,
      invocation,
      ['plan'],
      'Say what you want: pitwall plan "goal", or pitwall plan --file spec.md.',
    );
  const spec = file === undefined ? '' : readUserFile(resolve(io.cwd, file));
  if (file !== undefined && !spec?.trim())
    throw new UsageError(`${file} ${spec === undefined ? 'does not exist' : 'is empty'}.`);
  const words = [goal, withoutBom(spec ?? '')].filter(Boolean).join('\n\n');
  return startErrand(project, invocation, { type: 'errand', kind: 'plan', words });
};
