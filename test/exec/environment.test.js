import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { buildEnvironment, intoLane } from '../../src/exec/environment.ts';
import { scratch } from '../harness/runs.js';

afterEach(() => vi.unstubAllEnvs());

const LANE = { checkout: '/home/ada/till (v2)', dir: '/lanes/$&/till', variables: {}, programs: [] };
const filled = (text, top) => text.replaceAll('TOP', () => top);

function inLane(variables, lane) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return buildEnvironment({ lane: { ...LANE, ...lane } });
}

test.each([
  'TOP',
  'TOP/src:/usr/lib:TOP/my lib',
  '-ITOP/include -L TOP/lib -Wl,-rpath,TOP/lib',
  '--require=TOP/hook.js --import "TOP/a.js"',
  'sqlite:///TOP/dev.db',
  'file://TOP/index.html',
  '{"root":"TOP"}',
])('%s leads into the lane', (text) => {
  expect(intoLane(filled(text, LANE.checkout), LANE)).toBe(filled(text, LANE.dir));
});

test.each(['TOP-old/src', '/backupTOP', 'https://example.comTOP', 'TOP/../other/src', 'src/lib'])(
  '%s is not in the checkout',
  (text) => expect(intoLane(filled(text, LANE.checkout), LANE)).toBe(filled(text, LANE.checkout)),
);

test('a path that gets to the checkout through a link leads into the lane, also on a PATH with spaces', () => {
  const top = scratch();
  const checkout = join(top, 'till');
  mkdirSync(checkout);
  symlinkSync(checkout, join(top, 'current'));
  const env = inLane({ PATH: `${top}/current/bin:/usr/bin`, DATA: `${top}/current/not/made` }, { checkout });
  expect(env).toMatchObject({ PATH: `${LANE.dir}/bin:/usr/bin`, DATA: `${LANE.dir}/not/made` });
});

test("a process's own streams are not followed", () => {
  const streams = '/dev/stderr:/dev/fd/1:/proc/self/cwd/log';
  expect(intoLane(streams, { checkout: process.cwd(), dir: LANE.dir })).toBe(streams);
});

test('a lane inside the checkout is not moved again', () => {
  const dir = `${LANE.checkout}/.lanes/till`;
  expect(intoLane(`${dir}/src`, { ...LANE, dir })).toBe(`${dir}/src`);
});

test('logins stay, and folders that a lane would lack or share go', () => {
  const kept = { CODEX_HOME: `${LANE.checkout}/.codex`, TMP: '/tmp', UV_PROJECT_ENVIRONMENT: 'envs/dev' };
  const gone = { TMPDIR: `${LANE.checkout}/tmp`, CARGO_TARGET_DIR: '/var/target', PIP_TARGET: '/var/packages' };
  const env = inLane({ ...kept, ...gone, PYTHONPYCACHEPREFIX: `${LANE.checkout}/.pyc` });
  expect(env).toMatchObject({ ...kept, PYTHONPYCACHEPREFIX: `${LANE.dir}/.pyc` });
  expect(Object.keys(gone).filter((name) => env[name])).toEqual([]);
});

test('in a repository of dotfiles the toolchains stay in the home folder', () => {
  const variables = { HOME: LANE.checkout, PATH: `${LANE.checkout}/.cargo/bin` };
  expect(inLane(variables)).toMatchObject(variables);
});

test("the lane's programs go in front of their entry, in order", () => {
  const programs = ['/one', '/two'].map((folder) => ({ folder, before: '/usr/bin' }));
  const { PATH } = inLane({ PATH: `${LANE.checkout}/bin:/usr/bin:/bin` }, { programs });
  expect(PATH).toBe(`${LANE.dir}/bin:/one:/two:/usr/bin:/bin`);
});

test("a command's variables win over the lane's, and those over the user's", () => {
  vi.stubEnv('A', LANE.checkout);
  const lane = { ...LANE, variables: { A: 'lane', B: 'lane' } };
  expect(buildEnvironment({ lane, env: { B: 'own' }, cwd: '/here' })).toMatchObject({
    A: 'lane',
    B: 'own',
    PWD: '/here',
  });
  expect(buildEnvironment({}).A).toBe(LANE.checkout);
});
