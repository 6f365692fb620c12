import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { independent } from '../lanes/stories.js';
import { asks, succeeds } from '../repositories/stories.js';
import { card, makeProject, until } from '../support/project.js';
import { noting, oneTry, toldTo } from './stories.js';

describe('what a clean proof holds', () => {
  test('not a dependency that a worker has patched', async () => {
    const project = oneTry({
      files: { '.gitignore': 'deps/\n' },
      gates: ['grep -q fixed deps/lib.js'],
      config: { setup: 'mkdir -p deps; echo broken > deps/lib.js' },
      script: { coder: { write: { 'src/a': 'a', 'deps/lib.js': 'fixed' } } },
    });
    expect((await asks(project, 'limit')).text).toContain('was red');
  });

  test('what setup makes of the candidate, and not of the base', async () => {
    const project = oneTry({
      files: { '.gitignore': 'made/\n', 'src/schema': 'price\n' },
      config: { setup: 'mkdir -p made; cp src/schema made/', gates: ['grep -q price made/schema'] },
      script: { coder: { write: { 'src/schema': 'cost\n' } } },
    });
    expect((await asks(project, 'limit')).text).toContain('was red');
  });

  test('what an earlier gate of the same round made, on a second try too', async () => {
    const once = 'test -e $SANDBOX/once || ! test -d src || { touch $SANDBOX/once; exit 1; }';
    const project = oneTry({
      files: { '.gitignore': 'dist/\n' },
      config: {
        gates: ['mkdir -p dist; touch dist/app', `${once}; test -f dist/app`],
        landGates: ['test -f dist/app'],
      },
    });
    await succeeds(project, 'run');
  });

  test('the `caches` of earlier proofs and the included files, and no other ignored file', async () => {
    const gate =
      'mkdir -p kept other; echo $(ls kept other; cat .env) >> $SANDBOX/seen; touch kept/$PITWALL_STEP other/$PITWALL_STEP';
    const project = makeProject({
      cards: independent(2),
      files: { '.gitignore': 'kept/\nother/\n.env\n', '.worktreeinclude': '.env\n' },
      config: { landGates: [gate], caches: './kept/' },
    });
    project.write({ '.env': 'mine\n' });
    await succeeds(project, 'run');
    expect(project.noted('seen')).toEqual(['kept: other: mine', 'kept: S1 other: mine']);
  });

  test('a commit of the candidate, as a clone would be on', async () => {
    const project = oneTry({
      gates: ['git cat-file -e HEAD:src/S1.txt && test -z "$(git status --porcelain)"'],
      config: { setup: 'true' },
    });
    expect(await succeeds(project, 'run')).not.toContain('tried once more');
  });

  test('the memory files that the commit will carry, whose fault is no attempt', async () => {
    const project = oneTry({ config: { gates: ['! git grep -n FIXME -- "*.md"'] } });
    project.edit('.pitwall/STEPS.md', '# Plan', '# Plan FIXME');
    const { id, text } = await asks(project, 'gate');
    expect(text).toContain('fails on a memory file');
    project.edit('.pitwall/STEPS.md', ' FIXME', '');
    await succeeds(project, 'answer', id, 'retry');
    await succeeds(project, 'run');
  });

  test('an edit that is made to them while the gates run, too', async () => {
    const edit = 'test ! -d src || echo Unproved >> $SANDBOX/shop/.pitwall/DECISIONS.md';
    const project = oneTry({
      profile: 'quick',
      config: { gates: [`! grep -H Unproved .pitwall/DECISIONS.md && { ${edit}; }`] },
    });
    expect((await asks(project, 'gate')).text).toContain('fails on a memory file');
    expect(project.landed()).toEqual([]);
  });

  test('none of the programs that Cargo has left in a cache, though the rest of it', async () => {
    const build =
      'mkdir -p target/debug/.fingerprint target/debug/deps; touch target/.rustc_info.json target/debug/$PITWALL_STEP target/debug/deps/$PITWALL_STEP';
    const project = makeProject({
      cards: independent(2),
      files: { '.gitignore': 'target\n' },
      config: { landGates: [`${build}; echo $(cd target/debug; echo * deps/*) >> $SANDBOX/seen`], caches: 'target' },
    });
    await succeeds(project, 'run');
    expect(project.noted('seen').at(-1)).toBe('S2 deps deps/S1 deps/S2');
  });

  test.for(['/tmp', '../shared', '.', '~/cache'])('and `caches: %s` is refused', async (folder) => {
    const { exitCode, stderr } = await makeProject({ config: { caches: [folder] } }).pitwall('run');
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('a folder inside the project')]);
  });

  test("the Tester's tests, while the proof of the tree without them is given up", async () => {
    const project = oneTry({
      config: {
        setup: 'true',
        gates: [`case $PITWALL_LANE in *-proof/*) test -d test || sleep 600;; esac; ${noting('gate')}`],
      },
      script: { tester: { write: { 'test/new.sh': 'true\n' } } },
    });
    await succeeds(project, 'run');
    expect(project.noted('runs')).toEqual(['gate 1', 'gate 1', 'gate 1-proof']);
  });
});

describe('a gate that fails once', () => {
  const failsOnce = (when, how = 'exit 1') =>
    `! test -e ${when} || test -e $SANDBOX/once || { touch $SANDBOX/once; ${how}; }`;

  test('sends a quick step to the Reviewer', async () => {
    const project = oneTry({ profile: 'quick', gates: [failsOnce('src')] });
    await succeeds(project, 'run');
    expect(toldTo(project, 'reviewer')).toMatch(/S1\.M1: .*it is flaky with the change/);
  });

  test("with the Tester's tests goes back to the Reviewer alone", async () => {
    const project = oneTry({ gates: [failsOnce('test')], script: { tester: { write: { 'test/new.sh': 'true\n' } } } });
    await succeeds(project, 'run');
    expect(project.roles).toEqual(['coder', 'reviewer', 'tester', 'reviewer']);
    expect(project.calls.at(-1).ids).toEqual(['S1.M1']);
  });

  test('by its time limit costs no attempt', async () => {
    const project = oneTry({ gates: [failsOnce('src', 'sleep 600')], config: { limits: { attempts: 1, gate: '3s' } } });
    await succeeds(project, 'run');
    expect(toldTo(project, 'reviewer')).toContain('timed out');
  });

  test('and is flaky on the base too is no item', async () => {
    const alternates = 'rm $SANDBOX/red || { touch $SANDBOX/red; exit 1; }';
    const project = oneTry({ profile: 'quick', config: { gates: [alternates] } });
    await succeeds(project, 'run');
    expect(project.roles).toEqual(['coder']);
  });

  test('because the Reviewer held its port is tried alone, and is not flaky', async () => {
    const gate = `case $PITWALL_LANE in *-proof/*) until test -e $SANDBOX/review.reached; do sleep 0.05; done;; esac
      ! test -e $SANDBOX/review.reached -a ! -e $SANDBOX/review || { echo EADDRINUSE; exit 1; }`;
    const project = oneTry({ config: { setup: 'true', gates: [gate] }, script: { reviewer: { waitFor: 'review' } } });
    const running = project.pitwall('run');
    await until(() => project.state.jobs?.[0]?.gates?.results?.[0]?.unconfirmed);
    project.release('review');
    expect((await running).exitCode).toBe(0);
    expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
    expect(toldTo(project, 'tester')).not.toContain('FLAKY');
  });
});

test('gates of two lanes that need the same thing both land, with no attempt and no judge', async () => {
  const gate = `test -d src || exit 0; touch $SANDBOX/$PITWALL_STEP.began
    mkdir $SANDBOX/held || { touch $SANDBOX/clashed; exit 1; }
    until test -e $SANDBOX/clashed; do sleep 0.05; done; rmdir $SANDBOX/held`;
  const project = makeProject({ cards: independent(2), config: { lanes: 2, gates: [gate] } });
  await succeeds(project, 'run');
  expect(project.roles).toEqual(['coder', 'coder']);
});

test('an exclusive gate waits for the workers of other lanes, and has no judge beside it', async () => {
  const gate = '! test -d src || { ! test -e $SANDBOX/go.reached -a ! -e $SANDBOX/go && echo ran >> $SANDBOX/gate; }';
  const project = makeProject({
    cards: independent(2),
    config: { lanes: 2, setup: 'true', gates: [{ command: gate, exclusive: true }] },
    script: { 'S1:coder': { waitFor: 'first' }, 'S2:coder': { waitFor: 'go' } },
  });
  const running = project.pitwall('run');
  await Promise.all([project.reached('first'), project.reached('go')]);
  project.release('first');
  await until(() => project.state.jobs[0].handoffs);
  expect(project.noted('gate')).toEqual([]);
  project.release('go');
  const { exitCode, all } = await running;
  expect([exitCode, all]).toEqual([0, expect.not.stringContaining('tried once more')]);
});

test('a setup that fails with the change and without is a question, and costs no attempt', async () => {
  const project = oneTry({
    gates: ['true'],
    config: { setup: '! test -e $SANDBOX/down' },
    script: { coder: { write: { 'src/a': 'a' }, sh: 'touch $SANDBOX/down' } },
  });
  expect((await asks(project, 'gate')).text).toContain('it fails with the change or without');
});

test('a new script that only lacks its mode goes back to the Coder', async () => {
  const project = oneTry({ gates: ['./src/smoke.sh'], script: { coder: { write: { 'src/smoke.sh': 'true\n' } } } });
  expect((await asks(project, 'limit')).text).toContain('126');
});

test('a scope trial with no gate to run ends in a question', async () => {
  const project = makeProject({
    cards: [card('S1', { targets: ['package.json'] })],
    config: { setup: 'test ! -e package.json || test -e .npmrc', landGates: ['true'] },
    script: { coder: [{ write: { 'package.json': '{}' } }, { write: { 'package.json': '{ }', '.npmrc': '' } }] },
  });
  await asks(project, 'scope');
});

describe("a lane's environment", () => {
  test('leads from the checkout into the lane, whose path is plain and ends as the project does', async () => {
    const project = oneTry({
      gates: ['tool && echo $PWD >> $SANDBOX/where'],
      files: { 'src/bin/tool': '#!/bin/sh\nexit 1\n' },
      script: { coder: { write: { 'src/bin/tool': '#!/bin/sh\n' } } },
    });
    project.env.PATH = `${project.dir}/src/bin:${project.env.PATH}`;
    await succeeds(project, 'run');
    const [lane] = project.noted('where');
    expect(lane.slice(project.sandbox.length)).toMatch(/^(\/\w[\w-]*)+\/shop$/);
    expect(existsSync(lane)).toBe(true);
  });

  test('does so for a path in a gate, too', async () => {
    const project = oneTry({ files: { 'src/a': 'good\n' }, script: { coder: { write: { 'src/a': 'bad\n' } } } });
    project.edit('.pitwall/config.yaml', /$/, `gates: ["grep good ${project.dir}/src/a"]\n`);
    await asks(project, 'limit');
  });

  test('and for one in an included settings file', async () => {
    const files = { 'src/a': 'good\n', '.gitignore': '.env\n', '.worktreeinclude': '.env\n' };
    const project = oneTry({
      gates: ['. ./.env; grep good $CODE/a'],
      files,
      script: { coder: { write: { 'src/a': 'bad\n' } } },
    });
    project.write({ '.env': `CODE=${project.dir}/src\n` });
    await asks(project, 'limit');
  });

  test("keeps a gate's git from the user's remote and name, but lets it push between repositories of its own", async () => {
    const own =
      'git init -q $SANDBOX/$$ && cd $SANDBOX/$$ && git init -q --bare b && git commit -q --allow-empty -m x && git push -q b HEAD';
    const project = oneTry({
      gates: [
        `git push origin HEAD:refs/heads/x; git config user.name Gate; git config --global user.email g@x; ${own}`,
      ],
    });
    project.sh('git init -q --bare ../remote; git remote add origin $SANDBOX/remote');
    await succeeds(project, 'run');
    expect(project.git('-C', '../remote', 'for-each-ref')).toBe('');
    expect(project.git('log', '-1', '--format=%an %ae')).toBe('Test test@example.invalid');
  });
});
