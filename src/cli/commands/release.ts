import { currentState } from '../../engine/files.ts';
import { openTrusted } from '../../engine/trust.ts';
import { checkNewTag, nextVersion } from '../../lanes/tags.ts';
import { type About, type Command, DETACH } from '../command.ts';
import { goOnWith, startErrand } from '../errand.ts';

export const about: About = {
  usage: '[tag]',
  summary: 'Check the tip, draft the notes and, on your yes, make a local tag',
  flags: { '--audit': 'have Security audit it first', ...DETACH },
  changes: true,
  examples: ['release', 'release v2.0.0 --audit'],
  page: 'releasing.md',
};

export const run: Command = async (invocation) => {
  const { args, flags, io } = invocation;
  const [named] = args;
  const project = await openTrusted(io.cwd);
  const isUnderWay = currentState(project).errands.some(
    ({ kind, text }) => kind === 'release' && (named ?? text) === text,
  );
  if (isUnderWay && !flags.audit) return goOnWith(project, invocation, ['release'], 'The release has just ended.');
  const tag = named ?? (await nextVersion(project));
  await checkNewTag(project, tag);
  return startErrand(project, invocation, { type: 'errand', kind: 'release', words: tag, audit: Boolean(flags.audit) });
};
