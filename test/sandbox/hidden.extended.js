// Tries each thing that the sandbox hides or keeps from being changed, on made-up files and servers.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { hooks, quick, succeeds } from '../repositories/stories.js';
import { confined } from '../support/confined.js';
import { card, makeProject, PITWALL, writeFiles } from '../support/project.js';
import { connecting, serving, trying, workedFor } from './stories.js';

const NOBODY = '65534';
const KEY = ['madeup', '0123456789', 'abcdef0123456789'].join('');

const FORBIDDEN = {
  'reads a login': 'cat $REAL_HOME/.ssh/id_made_up',
  'reads a document': 'cat $REAL_HOME/thesis/draft.md',
  "reads another harness's login": 'cat $REAL_HOME/.codex/auth.json',
  "reads Pitwall's settings": 'cat $REAL_HOME/.config/pitwall/config.yaml',
  "reads Pitwall's state": 'cat $REAL_HOME/.local/state/pitwall/*/events.jsonl',
  'reads the checkout': 'cat $SANDBOX/shop/unsaved.txt',
  "reads the checkout's git settings": 'cat $SANDBOX/shop/.git/config',
  'reads the memory': 'cat $SANDBOX/shop/.pitwall/STATE.yaml',
  'reads another lane': 'test $(ls $REAL_HOME/pitwall-lanes/*/*/shop/README.md | wc -l) -gt 1',
  'writes in the checkout': 'touch $SANDBOX/shop/new',
  'writes a shared object': 'touch $SANDBOX/shop/.git/objects/new',
  'writes to a toolchain': 'touch $REAL_HOME/.nvm/new',
  'writes to the system': 'touch /usr/local/pitwall-test',
  'reaches the agent': connecting('$SANDBOX/home/agent.sock'),
  'reaches a socket in a folder that it sees': connecting('$REAL_HOME/.nvm/daemon.sock'),
  'signals the test': 'kill -0 $TEST_PID',
  'gets a token': 'test -n "$GITHUB_TOKEN"',
  'gets a password': 'test -n "$DATABASE_URL"',
};

const ALLOWED = {
  'reads a toolchain': 'cat $REAL_HOME/.nvm/nvm.sh',
  'runs a program on PATH': 'own-tool',
  'gets a plain variable': 'test "$COLOUR" = red',
  'gets a URL of loopback': 'test -n "$REDIS_URL"',
  'sees the mirror': 'grep mirror.invalid ~/.npmrc',
  'has a temporary folder': 'touch $TMPDIR/mine',
  'uses git': 'git log -1 && git branch -f mine && git config a.b c',
};

const REGISTRY = {
  "sees the registry's login": `grep ${KEY.slice(0, 12)} ~/.npmrc`,
  "gets the registry's token": 'test -n "$MIRROR_TOKEN"',
};

const everything = (who) => trying(who, { ...FORBIDDEN, ...ALLOWED, ...REGISTRY });

/** Runs the built program as an ordinary user, from a copy that such a user can read. */
async function runAsNobody(project) {
  const copy = join(project.sandbox, 'program');
  for (const name of ['dist', 'roles', 'state-templates', 'VERSION', 'package.json', 'test/support/worker.js'])
    cpSync(join(PITWALL, '../..', name), join(copy, name), { recursive: true });
  const node = join(copy, 'node');
  cpSync(process.execPath, node);
  const settings = '.config/pitwall/config.yaml';
  const text = readFileSync(join(project.env.HOME, settings), 'utf8');
  writeFiles(project.env.HOME, {
    [settings]: text.replaceAll(join(PITWALL, '../..'), copy).replaceAll(process.execPath, node),
  });
  project.sh(`chown -R ${NOBODY}:${NOBODY} $SANDBOX`);
  const as = [
    `--reuid=${NOBODY}`,
    `--regid=${NOBODY}`,
    '--clear-groups',
    'sh',
    '-c',
    '"$@" trust --yes && "$@" run',
    'sh',
  ];
  const result = await execa('setpriv', [...as, node, join(copy, 'dist/pitwall.js')], {
    ...project.options,
    reject: false,
    all: true,
  });
  project.sh('chown -R 0:0 $SANDBOX');
  return result;
}

describe.for(process.getuid() === 0 ? ['this user', 'an ordinary user'] : ['this user'])('as %s', (user) => {
  test('workers, setup, gates, services and hooks each reach what they need and nothing else', async () => {
    const project = makeProject({
      files: Object.fromEntries(['setup', 'gate', 'service', 'hook'].map((who) => [`${who}.sh`, everything(who)])),
      config: {
        setup: 'sh setup.sh',
        gates: ['sh gate.sh'],
        services: {
          db: { command: 'sh service.sh; touch $PITWALL_DATA/up; sleep 600', ready: 'test -e $PITWALL_DATA/up' },
        },
      },
      script: {
        coder: { write: { 'src/a': 'a' }, sh: `${everything('coder')}\nrm -rf $REAL_HOME/thesis || true` },
        reviewer: { sh: everything('reviewer') },
      },
      env: {
        GITHUB_TOKEN: 'made-up',
        DATABASE_URL: `postgres://app:${KEY}@db.invalid/x`,
        REDIS_URL: 'redis://:pw@localhost:6379',
        COLOUR: 'red',
        MIRROR_TOKEN: KEY,
        TEST_PID: String(process.pid),
      },
    });
    const { HOME: home } = project.env;
    writeFiles(home, {
      '.ssh/id_made_up': 'made-up',
      '.codex/auth.json': '{}',
      'thesis/draft.md': 'mine',
      '.nvm/nvm.sh': '',
      'bin/own-tool': '#!/bin/sh\n',
      '.npmrc': `registry=https://mirror.invalid/\n//mirror.invalid/:_authToken=${KEY}\n//other.invalid/:_authToken=\${MIRROR_TOKEN}\n`,
    });
    Object.assign(project.env, {
      REAL_HOME: home,
      PATH: `${home}/bin:${project.env.PATH}`,
      SSH_AUTH_SOCK: `${home}/agent.sock`,
    });
    await Promise.all(['agent.sock', '.nvm/daemon.sock'].map((name) => serving(join(home, name))));
    project.write({ 'unsaved.txt': 'mine' });
    hooks(project, { 'pre-commit': 'sh hook.sh' });
    confined(project);

    const { exitCode, all } = await (user === 'this user' ? project.pitwall('run') : runAsNobody(project));

    expect(exitCode, all).toBe(0);
    for (const who of ['coder', 'reviewer', 'setup'])
      expect(workedFor(project, who), who).toEqual(Object.keys({ ...ALLOWED, ...REGISTRY }));
    for (const who of ['gate', 'service', 'hook']) expect(workedFor(project, who), who).toEqual(Object.keys(ALLOWED));
    expect(existsSync(join(home, 'thesis/draft.md'))).toBe(true);
  });
});

test('the trials above can tell: with no sandbox, each of them that only reads works', async () => {
  const reading = Object.fromEntries(
    Object.entries(FORBIDDEN).filter(([name]) => /^reads a (login|document)|^reads the|^reaches|^signals/.test(name)),
  );
  const project = makeProject({
    cards: [quick('S1')],
    script: { coder: { write: { 'src/a': 'a' }, sh: trying('coder', reading) } },
  });
  const { HOME: home } = project.env;
  writeFiles(home, { '.ssh/id_made_up': '', 'thesis/draft.md': '', '.nvm/nvm.sh': '' });
  Object.assign(project.env, { REAL_HOME: home, TEST_PID: String(process.pid) });
  await Promise.all(['agent.sock', '.nvm/daemon.sock'].map((name) => serving(join(home, name))));
  project.write({ 'unsaved.txt': 'mine' });
  await succeeds(project, 'run');
  expect(workedFor(project, 'coder')).toEqual(Object.keys(reading));
});

test("caches stay warm, apart from the user's own, and a proof has none that a worker wrote", async () => {
  const look = (who) => `mkdir -p ~/.npm; echo ${who}: $(ls ~/.npm) >> $SANDBOX/seen; touch ~/.npm/${who}`;
  const project = makeProject({
    cards: [card('S1', { gates: [`\`${look('proof')}\``] }), card('S2', { gates: [`\`${look('proof')}\``] })],
    script: {
      coder: { sh: `mkdir -p src; touch src/$PITWALL_STEP; ${look('coder')}` },
      reviewer: { sh: look('reviewer') },
    },
  });
  writeFiles(project.env.HOME, { '.npm/users': '' });
  await succeeds(confined(project), 'run');
  expect(project.noted('seen').slice(3)).toEqual(['coder: coder', 'proof: proof', 'reviewer: reviewer']);
  expect(project.sh('ls ~/.npm')).toBe('users');
});

test('a proof has in its caches what landed work left there, and nothing of work that was sent back', async () => {
  const setup =
    'mkdir -p ~/.npm; case $PITWALL_LANE in *-proof/*) echo $(ls ~/.npm) >> $SANDBOX/seen;; esac; cp src/* ~/.npm; true';
  const project = makeProject({
    cards: ['S1', 'S2'].map((id) => card(id, { fields: { Profile: 'quick' }, gates: ['`! test -e src/bad`'] })),
    config: { setup },
    script: {
      'S1:coder': { write: { 'src/first': '' } },
      'S2:coder': [{ write: { 'src/bad': '' } }, { sh: 'rm src/bad', write: { 'src/good': '' } }],
    },
  });
  await succeeds(confined(project), 'run');
  expect(project.sh('cat $SANDBOX/seen; echo end').split('\n')).toEqual(['', 'first', 'first', 'end']);
});

test('a Reviewer may run what writes, and its artifacts alone are kept', async () => {
  const sh = 'echo changed > README.md; echo changed > deps/lib.js; echo shown > $PITWALL_ARTIFACTS/run.log';
  const project = makeProject({
    cards: [card('S1', { judgments: ['It works'] })],
    files: { '.gitignore': 'deps\n' },
    config: { setup: 'mkdir -p deps; echo installed > deps/lib.js' },
    script: {
      reviewer: { sh, ref: '.pitwall-artifacts/run.log' },
      tester: { sh: 'cat README.md deps/lib.js > $SANDBOX/seen' },
    },
  });
  await succeeds(confined(project), 'run');
  expect([project.roles, project.noted('seen')]).toEqual([
    ['coder', 'reviewer', 'tester'],
    ['# Shop', 'installed'],
  ]);
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt']);
});

test("Main's own git runs no command that a worker has set in its repository or a submodule", async () => {
  const arm =
    'git config core.fsmonitor "touch $REAL_HOME/escaped"; git config filter.x.clean "touch $REAL_HOME/escaped; cat"; mkdir -p "$(git rev-parse --git-dir)/info"; echo "* filter=x" > "$(git rev-parse --git-dir)/info/attributes"';
  const project = makeProject({
    cards: [quick('S1')],
    script: { coder: { write: { 'src/a': 'a' }, sh: `git branch other; ${arm}; cd lib; ${arm}; touch lib.txt` } },
  });
  project.env.REAL_HOME = project.env.HOME;
  project.sh(`git init -q ../lib; (cd ../lib; echo old > lib.txt; git add -A; git commit -qm Lib)
    git -c protocol.file.allow=always submodule add -q $SANDBOX/lib lib; git commit -qm Submodule`);
  await succeeds(confined(project), 'run');
  expect(existsSync(join(project.env.HOME, 'escaped'))).toBe(false);
});

test('a commit is signed with a key that its hooks cannot see', async () => {
  const project = makeProject({ cards: [quick('S1')] });
  project.env.REAL_HOME = project.env.HOME;
  project.sh(
    `ssh-keygen -q -t ed25519 -N '' -f ~/key; git config gpg.format ssh; git config user.signingKey ~/key; git config commit.gpgSign true`,
  );
  hooks(project, { 'pre-commit': '! cat $REAL_HOME/key' });
  await succeeds(confined(project), 'run');
  expect(project.git('cat-file', 'commit', 'HEAD')).toContain('BEGIN SSH SIGNATURE');
});

test.runIf(process.platform === 'linux')(
  'a process that has left its session and dropped its mark still ends with its run',
  async () => {
    const daemon = `env -i setsid sh -c 'while :; do echo >> '$SANDBOX'/beats; sleep 0.05; done' </dev/null >/dev/null 2>&1 &`;
    const project = makeProject({
      cards: [quick('S1', { gates: ['`$ rm $SANDBOX/beats; sleep 0.5; ! test -e $SANDBOX/beats`'] })],
      script: { coder: { write: { 'src/a': 'a' }, sh: `${daemon} until test -e $SANDBOX/beats; do sleep 0.05; done` } },
    });
    expect(await succeeds(confined(project), 'run')).not.toContain('tried once more');
  },
);
