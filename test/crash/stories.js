// What the stories of this folder share.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { makeProject, until } from '../support/project.js';
import { killEngine, noProcessLeft } from './processes.js';

export const ROLES = ['coder', 'reviewer', 'tester'];

/** The first Coder writes half of its work, and waits for `go`. Any later one writes the other half. */
export const HALF_WAY = {
  coder: [{ write: { 'src/first.txt': 'first\n' }, waitFor: 'go' }, { write: { 'src/second.txt': 'second\n' } }],
};

/** A command that waits, on the candidate alone, until the test releases `name`. */
export const waitingGate = (name) =>
  `test -d src || exit 0; echo $$ >> $SANDBOX/${name}.runs; : > $SANDBOX/${name}.reached; until test -e $SANDBOX/${name}; do sleep 0.05; done`;

/** A command that leaves a process in a session of its own, and notes its PID in `$SANDBOX/daemons`. */
export const daemon = (name) =>
  `'${process.execPath}' -e "const { pid } = child_process.spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }); fs.appendFileSync(process.env.SANDBOX + '/daemons', pid + ' ${name}\\n'); process.exit()"`;

/** A project whose first Coder is half way, with `run` following it. */
export async function halfWay(options = {}, flags = []) {
  const project = makeProject({ script: HALF_WAY, ...options });
  const running = project.pitwall('run', ...flags);
  await project.reached('go');
  return { project, running, worker: project.calls[0].pid };
}

/** The same, once its engine has been killed. */
export async function crashedHalfWay(options) {
  const { project, running, worker } = await halfWay(options);
  await killEngine(project);
  return { project, worker, ended: await running };
}

export async function runToEnd(project, ...flags) {
  const result = await project.pitwall('run', ...flags);
  expect(result.exitCode, result.all).toBe(0);
  expect(project.questions).toEqual([]);
  await noProcessLeft(project);
  return result;
}

export function journalOf(project) {
  const path = join(project.evidenceDir, 'events.jsonl');
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line).text);
}

export const journalSays = (project, words, times = 1) =>
  until(() => journalOf(project).filter((text) => text.includes(words)).length >= times, `"${words}" in the journal`);

export const codeOf = (project) => project.filesOf().filter((path) => !path.startsWith('.pitwall/'));

export const PAUSED = { exitCode: 3, stdout: expect.stringContaining('Paused, with all work kept') };
export const said = async (command) => {
  const { exitCode, all } = await command;
  expect(exitCode, all).toBe(0);
  return all;
};
