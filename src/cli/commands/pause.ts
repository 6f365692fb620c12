import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../../base/errors.ts';
import { currentState, whileReadable } from '../../engine/files.ts';
import { isEngineUp } from '../../engine/lock.ts';
import { pauseWork } from '../../engine/pause-work.ts';
import { openProject } from '../../engine/project.ts';
import type { About, Command } from '../command.ts';

const PATIENCE_MS = 30_000;

export const about: About = {
  summary: 'Stop after the running workers',
  flags: { '--now': 'stop them at once, with their work kept' },
  changes: true,
  examples: ['pause', 'pause --now'],
};

export const run: Command = async ({ flags, io }) => {
  const project = await openProject(io.cwd);
  io.out(await pauseWork(project, Boolean(flags.now), io.out));
  if (!flags.now || !io.standalone) return EXIT.done;
  const stillPaused = () => whileReadable(() => currentState(project).paused);
  const deadline = Date.now() + PATIENCE_MS;
  while (isEngineUp(project) && stillPaused() && Date.now() < deadline) await sleep(25);
  return EXIT.done;
};
