import { EXIT } from '../../../base/errors.ts';
import { The } from '../../../base/text.ts';
import { ask } from '../../../commands/errands.ts';
import { openProject } from '../../../engine/project.ts';
import { DETACH, defineCommand } from '../../command.ts';
import { withErrand } from '../../following/errand.ts';

export const command = defineCommand({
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
  async run({ args: [role, text], flags: { step, target, detach }, io }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io, detach }, async (observer, attend) => {
      const asked = await ask(project, { role, text, step, target }, observer);
      if (asked.kind !== 'card-added') return attend(asked);
      io.out(asked.notice);
      io.out(
        `${The(asked.title)} changes files, so its work is a card that is judged like any other. \`pitwall run\` builds it.`,
      );
      return EXIT.done;
    });
  },
});
