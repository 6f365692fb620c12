import { EXIT, UsageError } from '../../base/errors.ts';
import { The } from '../../base/text.ts';
import { giveOrder } from '../../engine/client.ts';
import { readFiles } from '../../engine/files.ts';
import { openTrusted } from '../../engine/trust.ts';
import { roleOf } from '../../policy/files.ts';
import { findRole } from '../../policy/lookup.ts';
import { type About, type Command, DETACH, textFlag } from '../command.ts';
import { goOnWith, startErrand } from '../errand.ts';

export const about: About = {
  usage: '[role] [text...]',
  summary: 'Talk to Main, or consult a specialist',
  flags: {
    '--step <id>': 'the step that it is about',
    '--target <paths>': 'what a role that edits may change',
    ...DETACH,
  },
  changes: true,
  examples: ['ask main "Why is S4 stuck?"', 'ask debugger "The export is empty on Mondays" --step S4'],
  page: 'specialists.md',
};

export const run: Command = async (invocation) => {
  const { args, flags, io } = invocation;
  const [name, words = ''] = args;
  const project = await openTrusted(io.cwd);
  if (!name)
    return goOnWith(
      project,
      invocation,
      ['ask', 'talk'],
      'Name a role and say what you want: pitwall ask main "Where do we stand?"',
    );
  const files = readFiles(project);
  const { name: role, title, writes, needsTargets } = roleOf(files.config, findRole(files, name));
  const target = textFlag(flags.target);
  if (writes !== 'targets' && writes !== 'docs') {
    if (target) throw new UsageError(`${The(title)} changes nothing when asked, so it takes no --target.`);
    return startErrand(project, invocation, { type: 'errand', kind: 'ask', role, words, step: textFlag(flags.step) });
  }
  if (needsTargets && !target)
    throw new UsageError(`${The(title)} edits one named surface. Name it with --target PATH.`);
  const { text: reply } = await giveOrder(project, { type: 'add', role, words, target, after: textFlag(flags.step) });
  io.out(
    `${reply}\n${The(title)} changes files, so its work is a card that is judged like any other. \`pitwall run\` builds it.`,
  );
  return EXIT.done;
};
