import { EXIT } from '../../../base/errors.ts';
import { answerQuestion } from '../../../commands/running.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';
import { withErrand } from '../../following/errand.ts';

export const command = defineCommand({
  usage: '<question> <option> [note...]',
  summary: 'Answer a question',
  details: 'A running engine acts on it at once; otherwise the next `run` does.',
  changes: true,
  examples: ['answer Q1 retry', 'answer Q2 answer "Euros only"'],
  page: 'loop.md#questions',
  async run({ args: [id, option, note], io, execute }) {
    const project = await openProject(io.cwd);
    return withErrand(project, { io }, async (observer, attend) => {
      const answered = await answerQuestion(project, { id, option, note, resume: !io.standalone }, observer);
      if (answered.kind === 'errand-answered') return attend(answered);
      const waits = answered.kind === 'answered' && !answered.isActedOn;
      io.out(waits ? `${answered.notice} Nothing is running; \`pitwall run\` will act on it.` : answered.notice);
      return answered.kind === 'command-approved' ? execute(answered.argv, io) : EXIT.done;
    });
  },
});
