import { EXIT } from '../../base/errors.ts';
import { giveOrder, startEngine } from '../../engine/client.ts';
import { currentState } from '../../engine/files.ts';
import { isEngineUp } from '../../engine/lock.ts';
import { openTrusted } from '../../engine/trust.ts';
import { isErrandId } from '../../memory/errands.ts';
import { isPaused } from '../../policy/files.ts';
import type { About, Command } from '../command.ts';
import { attend } from '../errand.ts';

export const about: About = {
  usage: '<question> <option> [note...]',
  summary: 'Answer a question',
  details: 'A running engine acts on it at once; otherwise the next `run` does.',
  changes: true,
  examples: ['answer Q1 retry', 'answer Q2 answer "Euros only"'],
  page: 'loop.md#questions',
};

export const run: Command = async (invocation) => {
  const { args, io, execute } = invocation;
  const [id = '', option = '', words = ''] = args;
  const project = await openTrusted(io.cwd);
  const [wasUp, state] = [isEngineUp(project), currentState(project)];
  const order = { type: 'answer', id, option, words } as const;
  const { step = '', argv } = state.questions.find((each) => each.id.toLowerCase() === id.toLowerCase()) ?? {};
  if (argv) {
    io.out((await giveOrder(project, order)).text);
    return option === 'run' ? execute(argv, io) : EXIT.done;
  }
  // The Human is in the middle of an exchange, so it goes on.
  if (isErrandId(step)) return attend(project, invocation, order, () => step);

  const { text: reply } = await giveOrder(project, order);
  if (io.standalone) {
    const isActedOn = wasUp && !isPaused(currentState(project), step);
    io.out(isActedOn ? reply : `${reply} Nothing is running; \`pitwall run\` will act on it.`);
    return EXIT.done;
  }
  await giveOrder(project, { type: 'resume', anew: false });
  await startEngine(project);
  io.out(reply);
  return EXIT.done;
};
