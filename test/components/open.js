import { onTestFinished } from 'vitest';
import { PITWALL } from '../support/project.js';
import { Emulator } from './emulator.js';

export function openDashboard(project, { env } = {}) {
  const terminal = new Emulator([process.execPath, PITWALL], {
    cwd: project.dir,
    env: { ...project.env, ...env },
    cols: 100,
    rows: 30,
  });
  onTestFinished(() => terminal.close());
  return terminal;
}

/** A reply leaves the screen by itself, so it is looked for in all that was ever drawn. */
export const replies = (terminal, text) => terminal.sees(() => terminal.bytes.includes(text));
