// Lanes in repositories and states that are hard on git.
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { asks, meanwhile, quick, succeeds, uncommitted } from '../repositories/stories.js';
import { card, makeProject, PITWALL } from '../support/project.js';

const coder = (sh, rest) => ({ coder: { write: { 'src/S1.txt': 'S1\n' }, sh, ...rest } });

test('git-crypt: a lane has the plain text, and a commit the encrypted', async () => {
  const project = makeProject({
    cards: [quick('S1', { gates: ['`grep plain src/old.key`'] })],
    script: coder('echo new > src/new.key; git status'),
  });
  project.sh(`git-crypt init; echo '*.key filter=git-crypt diff=git-crypt' > .gitattributes
    mkdir src; echo plain > src/old.key; git add -A; git commit -qm Keys`);
  await succeeds(project, 'run');
  expect(project.git('cat-file', 'blob', 'HEAD:src/new.key')).toContain('GITCRYPT');
  expect([project.read('src/new.key'), uncommitted(project)]).toEqual(['new\n', '']);
});

test('LFS: a file of which there is only the pointer stays one', async () => {
  const project = makeProject({ cards: [quick('S1')] });
  project.sh(`git lfs install; git lfs track '*.bin'; echo large > a.bin; git add -A; git commit -qm Large
    rm -r .git/lfs/objects a.bin; GIT_LFS_SKIP_SMUDGE=1 git restore a.bin`);
  await succeeds(project, 'run');
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt']);
});

test('line ends that were never normalised are no change, also when the branch moves', async () => {
  const project = makeProject({
    files: { 'old.txt': 'a\r\n', 'other.txt': 'b\r\n' },
    script: { reviewer: { sh: 'touch old.txt', waitFor: 'work' } },
  });
  project.sh("echo '* text eol=lf' > .gitattributes; git add .gitattributes; git commit -qm Attributes");
  const { exitCode, all } = await meanwhile(project, () => project.git('commit', '--allow-empty', '-m', 'Meanwhile'));
  expect([exitCode, project.roles], all).toEqual([0, ['coder', 'reviewer', 'tester']]);
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt']);
});

test('names that are not UTF-8 land, are set aside or are ignored as any other', async () => {
  const sh = `name=$(printf 'caf\\351'); mkdir "$name" "src/$name"; touch "$name.log" "$name/a" "src/$name/b"; git init -q "src/$name"`;
  const project = makeProject({
    cards: [card('S1', { targets: ['src'], gates: ['`touch "$(printf \'\\351.log\')"`'] })],
    files: { '.gitignore': '*.log\n' },
    script: coder(sh),
  });
  await succeeds(project, 'run');
  expect(project.git('show', '--name-only', '--format=')).toContain('"src/caf\\351/b"');
});

test('30,000 stray files leave STATE.yaml small, and can be let in by their folder', async () => {
  const sh = 'mkdir -p deps/a; cd deps/a; seq -f m%g.txt 30000 | xargs touch';
  const project = makeProject({ cards: [quick('S1', { gates: ['`test -f deps/a/m9.txt`'] })], script: coder(sh) });
  expect((await asks(project, 'scope')).text).toContain('deps/a/');
  expect(project.read('.pitwall/STATE.yaml').length).toBeLessThan(20_000);
  await succeeds(project, 'answer', 'Q1', 'widen');
  await succeeds(project, 'run');
  expect(project.filesOf()).toHaveLength(30_003);
});

test('a step survives an amend and a `git gc` that would take its base', async () => {
  const project = makeProject({
    cards: [quick('S1')],
    script: coder('git add -A; git commit -qm Mine', { waitFor: 'work' }),
  });
  const rewrite = 'git commit -q --amend -m Amended; git reflog expire --expire=now --all; git gc -q --prune=now';
  const { exitCode, all } = await meanwhile(project, () => project.sh(rewrite));
  expect([exitCode, project.roles], all).toEqual([0, ['coder']]);
});

test('folders that may not be opened or changed are landed, set aside or cleaned', async () => {
  const sh =
    'mkdir -p src/shut cache/a out/b; touch src/shut/a cache/a/f out/b/f; chmod -R a-w cache out; chmod 0 src/shut/a src/shut';
  const project = makeProject({
    cards: [quick('S1', { gates: ['`mkdir -p ro/a; touch ro/a/f; chmod -R a-w ro`'] }), quick('S2')],
    files: { '.gitignore': 'cache/\n' },
    script: { 'S1:coder': coder(sh).coder },
  });
  // Root may do anything, until it gives up the right to.
  const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  const [program, ...args] = [...asUser, process.execPath, PITWALL, 'run'];
  const { exitCode, all } = await execa(program, args, { ...project.options, reject: false, all: true });
  project.sh('chmod -R u+rwX $SANDBOX');
  expect(exitCode, all).toBe(0);
  expect(project.filesOf('HEAD^')).toContain('src/shut/a');
});

describe.runIf(process.env.PITWALL_NEW_GIT)('with a git that has hooks in its settings, and reftable', () => {
  const env = { PATH: `${process.env.PITWALL_NEW_GIT}:${process.env.PATH}`, GIT_DEFAULT_REF_FORMAT: 'reftable' };
  const setHook = (event, command) =>
    `git config hook.on-${event}.event ${event}; git config hook.on-${event}.command '${command}'`;

  test('none runs in the checkout, and one that judges a commit runs in the lane', async () => {
    const project = makeProject({ cards: [quick('S1')], env });
    for (const event of ['post-merge', 'pre-commit'])
      project.sh(setHook(event, `echo ${event} >> $SANDBOX/hooks; true`));
    await succeeds(project, 'run');
    expect(project.noted('hooks')).toEqual(['pre-commit', 'pre-commit']);
  });

  test('one that refuses everything is found before a run is paid for', async () => {
    const project = makeProject({ cards: [quick('S1')], env });
    project.sh(setHook('pre-commit', 'false'));
    await asks(project, 'baseline');
  });

  test('one that refuses the change sends it back', async () => {
    const project = makeProject({ cards: [quick('S1')], env, config: { limits: { attempts: 1 } } });
    project.sh(setHook('pre-commit', 'test ! -d src'));
    expect((await asks(project, 'limit')).text).toContain('pre-commit hook refused');
  });

  test('a worker that sets one in the checkout is asked about', async () => {
    const project = makeProject({
      cards: [quick('S1')],
      env,
      script: coder(`cd $SANDBOX/shop; ${setHook('post-merge', 'true')}`),
    });
    await asks(project, 'repository');
  });

  test("a worker's unfinished cherry-pick does not give the step another author", async () => {
    const project = makeProject({
      cards: [quick('S1')],
      env,
      script: coder('git cherry-pick side; git restore -SW -s HEAD README.md'),
    });
    project.sh(`git switch -qc side; echo side > README.md; git commit -qam Side --author 'Stranger <s@example.invalid>'
      git switch -q main; echo main > README.md; git commit -qam Main`);
    await succeeds(project, 'run');
    expect(project.git('log', '-1', '--format=%an')).toBe('Test');
  });
});
