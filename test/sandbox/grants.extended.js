import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asks, ends, hooks, quick, succeeds } from '../repositories/stories.js';
import { confined, userConfigOf } from '../support/confined.js';
import { makeProject, writeFiles } from '../support/project.js';
import { connecting, serving } from './stories.js';

const withGate = (gate, options = {}) =>
  confined(
    makeProject({ cards: [quick('S1')], ...options, config: { gates: [gate], ...options.config } }),
    options.sandbox,
  );

async function grants(project, kind) {
  const { id, text } = await asks(project, kind);
  await succeeds(project, 'answer', id, 'grant');
  await succeeds(project, 'run');
  expect(project.landed()).toEqual(['Step S1']);
  return text;
}

describe('a gate that fails in the sandbox before any work is one answer from', () => {
  test('a file that it names', async () => {
    const project = withGate('cat $DATA/rates.csv');
    project.env.DATA = join(project.env.HOME, 'data');
    writeFiles(project.env.DATA, { 'rates.csv': '1' });
    expect(await grants(project, 'baseline')).toContain(`read ${project.env.DATA}/rates.csv`);
    expect(readFileSync(userConfigOf(project), 'utf8')).toContain(project.dir);
  });

  test("Docker's socket", async () => {
    const project = withGate(
      `${connecting('$(echo $DOCKER_HOST | cut -c8-)')} 2>/dev/null || { echo Cannot connect to the Docker daemon; exit 1; }`,
    );
    project.env.DOCKER_HOST = `unix://${project.env.HOME}/docker.sock`;
    await serving(join(project.env.HOME, 'docker.sock'));
    expect(await grants(project, 'baseline')).toContain('docker.sock');
  });

  test('a secret variable that its code uses, and is told of the others', async () => {
    const project = withGate('sh check.sh', {
      files: { 'check.sh': 'test -n "$SHOP_API_KEY"' },
      env: { SHOP_API_KEY: 'made-up', OTHER_TOKEN: 'made-up' },
    });
    const text = await grants(project, 'baseline');
    expect(text).toMatch(/need to get SHOP_API_KEY, which.*\nWithheld as secret: .*OTHER_TOKEN/);
    expect(readFileSync(userConfigOf(project), 'utf8')).not.toContain('OTHER_TOKEN');
  });
});

test('a path in the checkout that setup has read in the lane is not said to be denied', async () => {
  const project = withGate('true', { config: { setup: 'PLACE' } });
  project.edit('.pitwall/config.yaml', 'PLACE', `cat ${project.dir}/README.md && false`);
  const { text, options } = await asks(project, 'baseline');
  expect(text).toContain('# Shop');
  expect(text).not.toContain('denied');
  expect(options).not.toContain('grant');
});

test("a card's gate that needs a socket is a question, and costs no attempt", async () => {
  const project = confined(
    makeProject({ cards: [quick('S1', { gates: ['`$ sh use.sh`'] })], files: { 'use.sh': connecting('$DOCKER') } }),
  );
  project.env.DOCKER = join(project.env.HOME, 'docker.sock');
  await serving(project.env.DOCKER);
  await grants(project, 'access');
  expect(project.roles).toEqual(['coder']);
});

test("a registry's token, which a worker may read, does not land", async () => {
  const script = { coder: { sh: 'mkdir -p src; cp ~/.npmrc src/notes.txt', ref: 'src/notes.txt' } };
  const project = withGate('true', { script, config: { limits: { attempts: 1 } } });
  writeFiles(project.env.HOME, {
    '.npmrc': `//m.invalid/:_authToken=${['Zq81', 'vT3k', 'Lm90', 'xW7c', 'Rb25'].join('')}\n`,
  });
  expect((await asks(project, 'limit')).text).toContain('holds the value of the secret');
});

test("a hook among the checkout's packages runs with them", async () => {
  const project = withGate('true');
  project.write({
    'node_modules/hooks/pre-commit': '#!/bin/sh\n. "$(dirname "$0")/../tool/run.sh"\n',
    'node_modules/tool/run.sh': 'true\n',
    '.git/info/exclude': 'node_modules\n',
  });
  project.git('config', 'core.hooksPath', join(project.dir, 'node_modules/hooks'));
  await succeeds(project, 'run');
});

describe("a project's settings", () => {
  const asking = () =>
    withGate('test -z "$SHOP_API_KEY" || touch $SANDBOX/got', {
      config: { sandbox: { env: ['SHOP_API_KEY'] } },
      env: { SHOP_API_KEY: 'made-up' },
    });

  test('can ask for access, which a yes grants', async () => {
    const project = asking();
    expect(await grants(project, 'access')).toContain('get SHOP_API_KEY');
    expect(project.has('../got')).toBe(true);
  });

  test('and get none after a no', async () => {
    const project = asking();
    await succeeds(project, 'answer', (await asks(project, 'access')).id, 'refuse');
    await succeeds(project, 'run');
    expect(project.has('../got')).toBe(false);
  });
});

test.for([
  ['project', 'sandbox: off', 'only ask'],
  ['user', 'sandbox: { write: [~/no/such] }', 'does not exist'],
  ['user', 'sandbox: { network: off }', 'must be a host'],
  ['user', 'sandbox: { projects: { shop: { env: [A] } } }', 'no whole path'],
  ['user', 'sandbox: { read: [data] }', 'no whole path'],
  ['user', 'sandbox: { network: ["https://example.com/x"] }', 'must be a host'],
  ['user', 'sandbox: { projects: { ~/../shop: { read: [/no/such] } } }', 'does not exist'],
])("in the %s's file, `%s` is refused with its line, and nothing runs", async ([whose, line, words]) => {
  const project = makeProject();
  const file = whose === 'user' ? userConfigOf(project) : join(project.dir, '.pitwall/config.yaml');
  const text = readFileSync(file, 'utf8');
  writeFiles('/', { [file]: `${text}${line}\n` });
  expect(await ends(2, project.pitwall('run'))).toMatch(
    new RegExp(`config.yaml:${text.split('\n').length}: .*${words}`),
  );
  expect(project.roles).toEqual([]);
});

test('a project that asks for a path which this user lacks still works', async () => {
  const project = makeProject({ config: { sandbox: { read: ['~/sdk-of-a-teammate'] } } });
  await succeeds(project, 'run');
  expect(project.roles).toContain('tester');
});

describe.runIf(process.platform === 'linux')('with a closed network', () => {
  test('a listed port and a service answer, and another port does not', async () => {
    const [listed, other] = [await serving(), await serving()];
    const web = `'${process.execPath}' -e "http.createServer((_, reply) => reply.end()).listen(process.env.PORT, '127.0.0.1')"`;
    const gate = `${connecting(listed)} && ! ${connecting(other)} && curl -sf http://127.0.0.1:$PITWALL_PORT_WEB/`;
    await succeeds(
      withGate(gate, { sandbox: { network: [`localhost:${listed}`] }, config: { services: { web } } }),
      'run',
    );
  });

  test('a port of loopback that a gate needs is one answer away', async () => {
    const port = await serving();
    expect(await grants(withGate(connecting(port), { sandbox: { network: ['provider'] } }), 'baseline')).toContain(
      `reach localhost:${port}`,
    );
  });

  test('which `allow.providers` makes the default, a refused host is named to the worker and the user', async () => {
    const script = { coder: { write: { 'src/a': 'a' }, sh: 'curl -s http://shop.invalid/ > $SANDBOX/told || true' } };
    const project = withGate('true', { script, config: { allow: { providers: ['ollama'], harnesses: ['scripted'] } } });
    expect(await succeeds(project, 'run')).toContain('The sandbox refused shop.invalid');
    expect(project.noted('told').join()).toContain('shop.invalid');
  });
});

describe.runIf(process.platform === 'linux')('where the sandbox does not work', () => {
  function broken() {
    const project = confined(makeProject({ cards: [quick('S1'), quick('S2')] }));
    writeFiles(project.sandbox, {
      'bin/bwrap': '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1\n',
    });
    project.env.PATH = `${project.sandbox}/bin:${project.env.PATH}`;
    return project;
  }

  test('nothing runs until the user says so, once, and on record', async () => {
    const project = broken();
    const { id, text } = await asks(project, 'sandbox');
    expect([text, project.roles]).toEqual([expect.stringMatching(/uid map.*sysctl/), []]);
    expect((await project.pitwall('doctor')).stdout).toContain('✗ sandbox');
    await succeeds(project, 'answer', id, 'without');
    await succeeds(project, 'run');
    expect(project.read('.pitwall/DECISIONS.md')).toContain('Go without it');
    expect((await project.pitwall('doctor')).stdout).toContain('sandbox: off by your yes');
  });

  test('a cluster needs it only for commit hooks', async () => {
    const project = broken();
    writeFiles(project.sandbox, { 'bin/kubectl': '#!/bin/sh\nexit 1\n' });
    appendFileSync(userConfigOf(project), 'cluster: { context: none, namespace: lanes, image: lane }\n');
    project.edit('.pitwall/STEPS.md', /\[ \]/g, '[x]');
    expect((await project.pitwall('doctor')).stdout).toContain('! sandbox');
    await succeeds(project, 'rewind', 'S1', '--yes');
    hooks(project, { 'pre-commit': 'touch $SANDBOX/hooked' });
    expect(await ends(2, project.pitwall('rewind', 'S2', '--yes'))).toMatch(
      /Commit hooks run on this machine.*uid map/s,
    );
  });

  test('the question ends when it is fixed', async () => {
    const project = broken();
    await asks(project, 'sandbox');
    project.sh('rm $SANDBOX/bin/bwrap');
    await succeeds(project, 'run');
  });
});
