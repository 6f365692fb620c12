// What the stories about git have in common.
import { expect } from 'vitest';
import { card, writeFiles } from '../support/project.js';

/** A card that costs one run: the Coder's. */
export const quick = (id, { fields, ...rest } = {}) =>
  card(id, { fields: { Profile: 'quick', ...fields }, targets: ['src'], gates: ['`true`'], ...rest });

export const NOTE_GATE = 'echo $PITWALL_STEP >> $SANDBOX/gates';

/** Gives all that the command printed, once it has ended with this code. */
export async function ends(code, command) {
  const { exitCode, all } = await command;
  expect(exitCode, all).toBe(code);
  return all;
}

export const succeeds = (project, ...args) => ends(0, project.pitwall(...args));

/** Runs up to a question of this kind, which must be the only one. */
export async function asks(project, kind, running = project.pitwall('run')) {
  const said = await ends(3, running);
  expect(project.questions, said).toMatchObject([{ kind }]);
  return project.questions[0];
}

/** Starts a run, acts while a worker waits at `name`, and gives the run's result. */
export async function meanwhile(project, act, name = 'work') {
  const running = project.pitwall('run');
  await project.reached(name);
  await act();
  project.release(name);
  return running;
}

export function hooks(project, scripts) {
  const files = Object.entries(scripts).map(([name, script]) => [`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`]);
  writeFiles(project.root, Object.fromEntries(files));
}

export const uncommitted = (project) => project.git('-c', 'core.quotePath=false', 'status', '--porcelain', '-uall');

export const messageOf = (project, commit = 'HEAD') => project.git('log', '-1', '--format=%B', commit).trim();
