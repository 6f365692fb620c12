import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { endRun } from '../../src/exec/processes.ts';
import { prepareRun } from '../../src/harness/runs/run-folder.ts';
import { superviseRun } from '../../src/harness/runs/supervise.ts';

export const PASS = { verdict: 'pass', summary: 'Done.', evidence: [], findings: [] };
export const SAY_PASS = `echo '${JSON.stringify(PASS)}'`;
const HOUR = 3_600_000;

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pitwall é ')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 10 });

/** A prepared run in a lane of its own. */
export function newRun({ assignment = 'Do the work.', folder = scratch(), ...fields }) {
  const id = randomUUID();
  const dir = join(folder, 'evidence', 'runs', id);
  const cwd = join(folder, 'lane');
  mkdirSync(cwd, { recursive: true });
  const request = {
    id,
    slot: { harness: 'own' },
    cwd,
    lane: cwd,
    writes: 'targets',
    env: {},
    providers: {},
    ...fields,
  };
  prepareRun(dir, request, assignment);
  onTestFinished(() => endRun(id));
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined);
  const watch = { id, idleMs: HOUR, workerMs: HOUR, shouldStop: () => false, onAnswered() {} };
  return {
    id,
    dir,
    cwd,
    read,
    pidIn: async (name) => Number(await until(() => read(name))),
    supervise: (options) => superviseRun(dir, { ...watch, ...options }),
  };
}

export const shellRun = (script, fields) => newRun({ own: { command: ['sh', '-c', script] }, ...fields });
