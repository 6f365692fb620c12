import { setTimeout as sleep } from 'node:timers/promises';
import { pause } from '../../../commands/running.ts';
import { currentState, whileReadable } from '../../../engine/files.ts';
import { isEngineUp } from '../../../engine/lock.ts';
import { openProject } from '../../../engine/project.ts';
import { defineCommand } from '../../command.ts';

const PATIENCE_MS = 30_000;

export const command = defineCommand({
  summary: 'Stop after the running workers',
  flags: { '--now': 'stop them at once, with their work kept' },
  changes: true,
  examples: ['pause', 'pause --now'],
  async run({ flags, io }) {
    const project = await openProject(io.cwd);
    const { notice } = await pause(project, { now: flags.now }, { warn: io.out });
    io.out(notice);
    if (!flags.now || !io.standalone) return;
    const stillPaused = () => whileReadable(() => currentState(project).paused);
    const deadline = Date.now() + PATIENCE_MS;
    while (isEngineUp(project) && stillPaused() && Date.now() < deadline) await sleep(25);
  },
});
