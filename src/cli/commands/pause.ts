import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../../base/errors.ts';
import { giveOrder, startEngine } from '../../engine/client.ts';
import { currentState } from '../../engine/files.ts';
import { isEngineUp } from '../../engine/lock.ts';
import { openProject } from '../../engine/project.ts';
import type { Command } from '../command.ts';

const PATIENCE_MS = 30_000;

export const run: Command = async ({ flags, io }) => {
  const project = await openProject(io.cwd);
  io.out(await giveOrder(project, { type: 'pause', now: Boolean(flags.now) }));
  // A worker whose engine has died needs another to stop it and keep its work.
  if (currentState(project).jobs.some(({ runs }) => runs.length > 0)) await startEngine(project);
  if (!flags.now || !io.standalone) return EXIT.done;
  const stillPaused = () => currentState(project).paused;
  for (const deadline = Date.now() + PATIENCE_MS; isEngineUp(project) && stillPaused() && Date.now() < deadline; )
    await sleep(25);
  return EXIT.done;
};
