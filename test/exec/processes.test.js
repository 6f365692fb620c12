import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { endMarked, processIdentity, procSource, psSource } from '../../src/exec/processes.ts';
import { until } from '../harness/runs.js';

afterEach(() => vi.unstubAllEnvs());

/** Runs a script that prints a PID once it is ready. */
async function start(script, env, ...args) {
  const child = spawn('sh', ['-c', script, 'sh', ...args], { env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => child.kill('SIGKILL'));
  const [printed] = await once(child.stdout, 'data');
  return { pid: child.pid, printed: Number(printed), child };
}

const WAIT = 'echo $$; read line';

test('marked processes end with their descendants, and no others do', async () => {
  const mark = randomUUID();
  const marked = await start('env -i sleep 300 & echo $!; wait', { TEST_MARK: mark });
  const others = await Promise.all([
    start(WAIT, { TEST_MARK: mark, KEEP: 'a=b' }),
    start(WAIT, { TEST_MARK: 'another' }),
    start(WAIT, { NOT_TEST_MARK: mark }, `TEST_MARK=${mark}`),
  ]);
  await endMarked(
    'TEST_MARK',
    (value) => value === mark,
    (env) => env.KEEP === 'a=b',
  );
  expect([marked.pid, marked.printed].map(processIdentity)).toEqual([undefined, undefined]);
  expect(others.map(({ pid }) => processIdentity(pid))).not.toContain(undefined);
});

const sources = [
  ['/proc', procSource, process.platform === 'linux'],
  ['ps', psSource, !spawnSync('ps').error],
].filter(([, , works]) => works);

describe.each(sources)('through %s', (_, source) => {
  test('an identity is the same in any time zone, and ends with its process', async () => {
    const { pid, child } = await start(WAIT);
    const identity = source.identity(pid);
    vi.stubEnv('TZ', 'Asia/Tokyo');
    vi.stubEnv('LC_ALL', 'de_DE.UTF-8');
    expect([typeof identity, source.identity(pid)]).toEqual(['string', identity]);
    child.kill();
    await once(child, 'exit');
    expect(source.identity(pid)).toBeUndefined();
  });

  test('a zombie has no identity', async () => {
    const { printed } = await start('sleep 0.1 & echo $!; exec sleep 300');
    await until(() => source.identity(printed) === undefined);
    expect(source.list().map(({ pid }) => pid)).not.toContain(printed);
  });

  test('the environment is told from the arguments', async () => {
    const waiting = `exec "${process.execPath}" -e 'console.log(1); process.stdin.resume()' "$@"`;
    const { pid } = await start(waiting, { TEST_MARK: 'two words' }, 'TEST_MARK=argument');
    const row = source.list().find((each) => each.pid === pid);
    expect(row.parent).toBe(process.pid);
    expect(row.environment.filter((entry) => entry.startsWith('TEST_MARK='))).toEqual(['TEST_MARK=two words']);
    expect(source.commandLine(pid)).toContain('TEST_MARK=argument');
  });
});
