import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { processIdentity } from '../../src/exec/processes.ts';
import { runShell } from '../../src/exec/shell.ts';
import { scratch, until } from '../harness/runs.js';

afterEach(() => vi.unstubAllEnvs());

function gate(command, options) {
  const cwd = scratch();
  const log = join(cwd, 'logs', 'gate.log');
  const mark = basename(cwd).slice(-6);
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '');
  const done = runShell(command, { cwd, env: { EXTRA: 'x' }, mark, log, timeoutMs: 2 ** 40, ...options });
  return { cwd, mark, log, done, read, output: () => read('logs/gate.log') };
}

test('both streams reach the log in order, also by way of /dev/stderr, and stdin is closed', async () => {
  const run = gate('cat; echo "$PWD $PITWALL_RUN $EXTRA"; echo two >&2; echo three > /dev/stderr; exit 4');
  expect(await run.done).toMatchObject({ exitCode: 4, timedOut: false });
  expect(run.output()).toBe(`${run.cwd} ${run.mark} x\ntwo\nthree\n`);
});

test('what a gate leaves running is ended', async () => {
  const run = gate('sleep 300 & echo $! > marked; env -i sleep 300 >/dev/null 2>&1 & echo $! > bare');
  expect((await run.done).exitCode).toBe(0);
  expect(['marked', 'bare'].map((name) => processIdentity(Number(run.read(name))))).toEqual([undefined, undefined]);
});

test('also when there are too many to die in an instant', async () => {
  const run = gate('for _ in $(seq 200); do env -i sleep 300 >/dev/null 2>&1 & echo $!; done');
  await run.done;
  const pids = run.output().trim().split('\n').map(Number);
  expect([pids.length, pids.filter(processIdentity)]).toEqual([200, []]);
});

test('a gate that ends its own process group keeps its status and output', async () => {
  const run = gate(`trap '' TERM; kill 0; echo after`);
  expect((await run.done).exitCode).toBe(0);
  expect(run.output()).toBe('after\n');
});

test('a gate does not inherit the deafness to TERM of the shell around it', async () => {
  expect((await gate('kill $$').done).exitCode).toBe(143);
});

test('a timeout has no exit code', async () => {
  expect(await gate('sleep 300', { timeoutMs: 50 }).done).toMatchObject({ exitCode: undefined, timedOut: true });
});

test('an abort ends the gate and rejects', async () => {
  const engine = new AbortController();
  const run = gate('echo $$ > pid; sleep 300', { signal: engine.signal });
  const pid = Number(await until(() => run.read('pid')));
  engine.abort();
  await expect(run.done).rejects.toThrow();
  expect(processIdentity(pid)).toBeUndefined();
});

test('a missing folder is said in the log', async () => {
  const run = gate('true', { cwd: '/no/such/folder' });
  expect((await run.done).exitCode).toBeUndefined();
  expect(run.output()).toContain('Could not start a shell in /no/such/folder');
});

test('a flood keeps its start and its end, and no key', async () => {
  vi.stubEnv('SOME_TOKEN', 'tok-0123456789abcdef');
  const run = gate('echo "first $SOME_TOKEN"; head -c 60000000 /dev/zero; echo "last $SOME_TOKEN"');
  await run.done;
  const output = run.output();
  expect(statSync(run.log).size).toBeLessThan(37 * 2 ** 20);
  expect([output.slice(0, 17), output.slice(-16)]).toEqual(['first [redacted]\n', 'last [redacted]\n']);
  expect(output.includes('bytes of output left out')).toBe(true);
});
