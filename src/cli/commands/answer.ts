import { EXIT } from '../../base/errors.ts';
import { giveOrder, startEngine } from '../../engine/client.ts';
import { currentState } from '../../engine/files.ts';
import { isEngineUp } from '../../engine/lock.ts';
import { openProject } from '../../engine/project.ts';
import type { Command } from '../command.ts';

export const run: Command = async ({ args: [id = '', option = '', words = ''], io }) => {
  const project = await openProject(io.cwd);
  const wasUp = isEngineUp(project);
  const reply = await giveOrder(project, { type: 'answer', id, option, words });
  if (io.standalone) {
    io.out(
      wasUp && !currentState(project).paused ? reply : `${reply} Nothing is running; \`pitwall run\` will act on it.`,
    );
    return EXIT.done;
  }
  await giveOrder(project, { type: 'resume', anew: false });
  await startEngine(project);
  io.out(reply);
  return EXIT.done;
};
