import { join } from 'node:path';
import { expect, test } from 'vitest';
import { processIdentity } from '../../src/exec/processes.ts';
import { card, makeProject, until } from '../support/project.js';
import { liveServers, SITE, WEB } from './support.js';

const VITE = join(import.meta.dirname, '../../node_modules/vite/bin/vite.js');
const page = (text) => ({ write: { 'src/page.txt': `${text}\n` } });
const HELD_GATE = 'touch "$SANDBOX/gate.reached"; until test -e "$SANDBOX/gate"; do sleep 0.05; done; node get.mjs';

const site = ({ gates = [], script, config, cards = [card('S1', { gates: gates.map((gate) => `\`$ ${gate}\``) })] }) =>
  makeProject({
    cards,
    config: { services: { web: WEB }, ...config },
    files: SITE,
    script: { coder: page('new'), ...script },
  });

async function killEngine(project) {
  const pid = project.enginePid;
  process.kill(pid, 'SIGKILL');
  await until(() => !processIdentity(pid));
}

test('Vite serves the candidate to a gate and to the Tester', async () => {
  const project = makeProject({
    cards: [card('S1', { gates: ['`node get.mjs | grep Basket` exits 0', 'The page names the basket.'] })],
    config: {
      services: {
        web: {
          command: `echo $$ >> "$SANDBOX/served"; exec node ${VITE} --port $PORT --strictPort`,
          ready: 'http://localhost:$PORT/',
          env: { SITE_URL: 'http://localhost:$PORT/' },
        },
      },
    },
    files: { ...SITE, '.gitignore': 'node_modules\n.vite\n', 'index.html': '<h1>Shop</h1>\n' },
    script: {
      coder: { write: { 'index.html': '<h1>Basket</h1>\n' } },
      tester: {
        sh: 'node get.mjs | tee "$SANDBOX/seen" > "$PITWALL_ARTIFACTS/page.html"',
        ref: '.pitwall-artifacts/page.html',
      },
    },
  });
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(project.noted('seen').join()).toMatch(/@vite\/client.*Basket/);
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'index.html']);
  expect(liveServers(project)).toEqual([]);
});

test.each([
  ['a gate', ['node get.mjs'], ['coder', 'coder', 'reviewer', 'tester']],
  ['the Tester', [], ['coder', 'reviewer', 'coder', 'reviewer', 'tester']],
])('a change that breaks the service for %s goes back to the Coder with its error', async (_, gates, roles) => {
  const project = site({ gates, script: { coder: [page('broken'), page('new')] } });
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(project.roles).toEqual(roles);
  const { assignment } = project.calls.findLast(({ role }) => role === 'coder');
  expect(assignment).toMatch(/the service web did not get ready:.*Error: The page is broken/s);
  expect(liveServers(project)).toEqual([]);
});

test('a service that fails only for the Tester is a question, and the user may hand it to the Coder', async () => {
  const project = site({
    config: { services: { web: 'test ! -e "$SANDBOX/down" && node server.cjs' } },
    script: {
      coder: [
        { ...page('new'), sh: 'touch "$SANDBOX/down"' },
        { ...page('newer'), sh: 'rm "$SANDBOX/down"' },
      ],
    },
  });
  expect((await project.pitwall('run')).exitCode).toBe(3);
  expect(project.questions).toMatchObject([{ kind: 'service' }]);
  expect(project.roles).toEqual(['coder', 'reviewer']);
  await project.pitwall('answer', 'Q1', 'repair');
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.calls[2]).toMatchObject({ role: 'coder', assignment: expect.stringContaining('to fix a service') });
});

test('a step may make the very service that the settings name', async () => {
  const { 'server.cjs': server, ...files } = SITE;
  const project = makeProject({
    cards: [card('S1', { gates: ['`node get.mjs` exits 0'] })],
    config: { services: { web: WEB } },
    files,
    script: { coder: [page('new'), { write: { 'server.cjs': server } }] },
  });
  expect((await project.pitwall('run')).exitCode).toBe(3);
  await project.pitwall('answer', 'Q1', 'continue');
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(project.roles).toEqual(['coder', 'coder', 'reviewer', 'tester']);
});

test('services start in order, and a red gate runs again on new ones with empty data', async () => {
  const project = site({
    gates: ['cat "$SANDBOX/second"'],
    config: {
      services: {
        db: {
          command: 'ls -A "$PITWALL_DATA" >> "$SANDBOX/data"; touch "$PITWALL_DATA/row"; node server.cjs',
          env: WEB.env,
        },
        api: 'node get.mjs >> "$SANDBOX/seen"; test "$(wc -l < "$SANDBOX/seen")" -lt 3 || touch "$SANDBOX/second"; node server.cjs',
      },
    },
  });
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(all).toContain('is flaky');
  expect(project.noted('seen')).toEqual(['old', 'new', 'new', 'new']);
  expect(project.noted('data')).toEqual([]);
  expect(liveServers(project)).toEqual([]);
});

test('a red gate says that a service died under it', async () => {
  const gate = 'kill $(tail -n 1 "$SANDBOX/served" | cut -d " " -f 1); while node get.mjs; do :; done; false';
  const project = site({ gates: [gate], config: { limits: { attempts: 1 } } });
  await project.pitwall('run');
  expect(project.questions[0].text).toContain('The service web had stopped. It exited with 143.');
});

test('a daemon, and a server that ignores TERM, are stopped too', async () => {
  const stubborn = `node -e "process.on('SIGTERM', () => {}); require('./server.cjs')"`;
  const project = site({ config: { services: { daemon: 'setsid node server.cjs &', stubborn } } });
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(project.noted('served')).toHaveLength(4);
  expect(liveServers(project)).toEqual([]);
});

test('two lanes each have their own at the same time', async () => {
  const both = 'touch "$SANDBOX/$PITWALL_STEP"; until test -e "$SANDBOX/S1" -a -e "$SANDBOX/S2"; do sleep 0.05; done';
  const project = site({
    cards: ['S1', 'S2'].map((id) => card(id, { fields: { 'Depends on': 'none' }, targets: [`${id}.txt`] })),
    config: { lanes: 2 },
    script: {
      'S1:coder': { write: { 'S1.txt': '1\n' } },
      'S2:coder': { write: { 'S2.txt': '2\n' } },
      tester: { sh: `${both}; node get.mjs && echo $PITWALL_PORT_WEB >> "$SANDBOX/ports"` },
    },
  });
  const { exitCode, all } = await project.pitwall('run');
  expect(exitCode, all).toBe(0);
  expect(new Set(project.noted('ports')).size).toBe(2);
  expect(liveServers(project)).toEqual([]);
});

test.each([
  ['a gate', { gates: [HELD_GATE] }],
  ['the Tester', { script: { tester: { waitFor: 'gate' } } }],
  ['the wait for it', { config: { services: { web: { ...WEB, ready: `node get.mjs && { ${HELD_GATE}; }` } } } }],
])('pause --now during %s stops the service, and the work goes on later', async (_, story) => {
  const project = site(story);
  const running = project.pitwall('run');
  await project.reached('gate');
  expect(liveServers(project)).toHaveLength(1);
  await project.pitwall('pause', '--now');
  expect((await running).exitCode).toBe(3);
  expect(liveServers(project)).toEqual([]);
  project.release('gate');
  expect((await project.pitwall('run')).exitCode).toBe(0);
});

test('a Tester whose model fails, or whose step is skipped, leaves none running', async () => {
  const failing = site({ script: { tester: { exit: 1 } } });
  await failing.pitwall('run');
  expect(failing.questions).toMatchObject([{ kind: 'model-failure' }]);
  expect(liveServers(failing)).toEqual([]);

  const skipped = site({ script: { tester: { waitFor: 'never' } } });
  const running = skipped.pitwall('run');
  await skipped.reached('never');
  await skipped.pitwall('skip', 'S1');
  await running;
  expect(liveServers(skipped)).toEqual([]);
});

test("a gate's service goes with a killed engine, and its daemon with the recovery", async () => {
  const project = site({ gates: [HELD_GATE], config: { services: { web: WEB, daemon: 'setsid node server.cjs &' } } });
  await project.pitwall('run', '--detach');
  await project.reached('gate');
  await killEngine(project);
  await until(() => liveServers(project).length === 1);
  project.release('gate');
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(liveServers(project)).toEqual([]);
});

test('a Tester keeps its service when the engine is killed, and is adopted with it', async () => {
  const project = site({ script: { tester: { sh: `${HELD_GATE} > "$SANDBOX/seen"` } } });
  await project.pitwall('run', '--detach');
  await project.reached('gate');
  const killed = project.enginePid;
  await killEngine(project);
  await project.pitwall('run', '--detach');
  expect(project.enginePid).not.toBe(killed);
  project.release('gate');
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(project.noted('seen')).toEqual(['new']);
  expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
  expect(liveServers(project)).toEqual([]);
});

test("with no engine at all, the Tester's service ends when the Tester does", async () => {
  const project = site({ script: { tester: { sh: `${HELD_GATE} > "$SANDBOX/seen"` } } });
  await project.pitwall('run', '--detach');
  await project.reached('gate');
  await killEngine(project);
  project.release('gate');
  await until(() => liveServers(project).length === 0);
  expect(project.noted('seen')).toEqual(['new']);
});

test("a release's gates and Tester have the services, and one that fails holds it until the tip is fixed", async () => {
  const report = { result: { report: 'It works.' } };
  const project = site({
    cards: [card('S1', { gates: ['`node get.mjs` exits 0'] }).replaceAll('[ ]', '[x]')],
    script: { tester: { ...report, sh: 'node get.mjs >> "$SANDBOX/seen"' }, author: report },
  });
  project.sh('echo broken > src/page.txt; git commit -qam Break');
  await project.pitwall('release', 'v1');
  expect(project.questions).toMatchObject([{ kind: 'service', options: ['retry', 'drop'] }]);
  expect(project.roles).toEqual([]);

  project.sh('echo fixed > src/page.txt; git commit -qam Fix');
  await project.pitwall('answer', 'Q1', 'retry');
  await project.pitwall('release', 'v1');
  expect(project.questions).toMatchObject([{ kind: 'release' }]);
  expect(project.noted('seen')).toEqual(['fixed']);
  expect(liveServers(project)).toEqual([]);
});
