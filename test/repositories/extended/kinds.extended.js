import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject, PITWALL, writeFiles } from '../../support/project.js';
import { ends, meanwhile, messageOf, quick, succeeds, uncommitted } from '../stories.js';

test('two projects in one repository run at once, each with its own S1, and neither rewinds the other', async () => {
  const project = makeProject({
    subfolder: 'apps/shop',
    cards: [quick('S1')],
    script: { coder: { write: { 'src/S1.txt': 'S1\n', '../stray.txt': 'stray\n' } } },
    // Each waits for the other, so that both come to land together.
    config: { landGates: ['sh meet.sh'] },
    files: {
      'meet.sh':
        'touch $SANDBOX/$(basename $PWD).up; cd $SANDBOX\nuntil [ -e shop.up -a -e till.up ]; do sleep 0.01; done',
    },
  });
  const till = join(project.root, 'apps/till');
  cpSync(project.dir, till, { recursive: true });
  project.sh('git add -A ..; git commit -qm "Add the till"');
  project.trust({ subfolder: 'apps/till' });

  const other = execa(process.execPath, [PITWALL, 'run'], { ...project.options, cwd: till, reject: false, all: true });
  await Promise.all([succeeds(project, 'run'), ends(0, other)]);

  expect(project.calls.map(({ cwd }) => cwd.split('/').slice(-2).join('/')).sort()).toEqual(['apps/shop', 'apps/till']);
  expect(project.git('ls-files', '../*.txt')).toBe('src/S1.txt\n../till/src/S1.txt');
  expect(uncommitted(project)).toBe('');
  await succeeds(project, 'rewind', 'S1');
  expect(project.git('ls-files', '../*.txt')).toBe('../till/src/S1.txt');
  expect(messageOf(project)).toContain('Pitwall-Rewind: apps/shop/S1');
});

test('a linked worktree of a bare repository lands on its own branch, in the name that it sets', async () => {
  const project = makeProject({ cards: [quick('S1')] });
  project.sh(`git clone -q --bare . ../bare.git; cd ../bare.git; git worktree add -q -b feature ../linked
    git config extensions.worktreeConfig true; git config --unset core.bare; git config --worktree core.bare true
    git -C ../linked config --worktree user.email linked@example.invalid`);
  project.root = join(project.sandbox, 'linked');
  project.trust({ commonDir: join(project.sandbox, 'bare.git') });
  project.script({
    coder: { write: { 'src/S1.txt': 'S1\n' }, sh: 'git config --worktree user.email worker@example.invalid' },
  });

  await succeeds(project, 'run');

  expect(project.landed('feature')).toEqual(['Step S1']);
  expect(project.landed('main')).toEqual([]);
  expect(project.git('log', '-1', '--format=%ae')).toBe('linked@example.invalid');
  expect(uncommitted(project)).toBe('');
});

test('a sparse checkout stays sparse, while the lane has every file and may change any', async () => {
  const project = makeProject({
    cards: [quick('S1', { targets: ['src', 'far'], gates: ['`test -f far/other.txt`'] })],
    files: { 'src/a.txt': 'a\n', 'far/a.txt': 'a\n', 'far/other.txt': 'other\n' },
    script: { coder: { write: { 'src/a.txt': 'b\n', 'far/a.txt': 'b\n' }, sh: 'git add -A' } },
  });
  project.sh('git sparse-checkout set --sparse-index src .pitwall');

  await succeeds(project, 'run');

  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'far/a.txt', 'src/a.txt']);
  expect(project.has('far')).toBe(false);
  expect(project.read('src/a.txt')).toBe('b\n');
  expect(uncommitted(project)).toBe('');
});

test('SHA-256, autocrlf, symlinks, modes and odd names all survive a rebase, a landing and a rewind', async () => {
  const odd = ['src/prix été/日本 語.txt', 'src/[id] "a\'s" $x*.txt', 'src/-n'];
  const project = makeProject({
    name: 'my café',
    subfolder: 'apps/größe 1',
    env: { GIT_DEFAULT_HASH: 'sha256' },
    cards: [quick('S1')],
    files: { 'src/old.txt': 'one\ntwo\n', 'src/run.sh': 'true\n' },
    script: {
      coder: {
        write: Object.fromEntries(odd.map((path) => [path, 'new\n'])),
        sh: "printf 'three\\r\\n' >> src/old.txt; ln -s old.txt src/link; ln -s nowhere src/dangling; chmod +x src/run.sh",
        ref: odd[0],
        waitFor: 'work',
      },
    },
  });
  project.sh(
    'git config core.autocrlf true; rm -r src .pitwall/*.md; git checkout -q .; git config core.safecrlf true',
  );

  await ends(
    0,
    meanwhile(project, () => project.sh('git commit -q --allow-empty -m Mine')),
  );

  expect(project.git('rev-parse', 'HEAD')).toHaveLength(64);
  for (const path of odd) expect(project.read(path)).toBe('new\r\n');
  expect(project.git('show', 'HEAD:./src/old.txt')).toBe('one\ntwo\nthree');
  expect(project.git('show', 'HEAD:./.pitwall/STEPS.md')).not.toContain('\r');
  expect(project.read('.pitwall/STEPS.md')).toContain('- [x] [S1.D1] Do it\r\n');
  expect(project.sh('test -x src/run.sh; readlink src/link src/dangling')).toBe('old.txt\nnowhere');
  expect(uncommitted(project)).toBe('');

  await succeeds(project, 'rewind', 'S1');
  expect(project.git('diff', '--name-only', 'HEAD~2', 'HEAD')).toBe('');
});

test("submodules come from the user's copies and keep their bumps, and work inside one does not land", async () => {
  const commitInside = 'cd lib; echo worker > version; git commit -qam Inside';
  const project = makeProject({
    cards: [quick('S1', { targets: ['src', 'lib'], gates: ['`$ cat lib/version >> $SANDBOX/gates`'] })],
    script: {
      coder: [
        { write: { 'src/S1.txt': 'S1\n' }, sh: commitInside },
        { sh: 'cd lib; git checkout -q HEAD~; echo edited > version', ref: 'src/S1.txt' },
        { sh: 'true', ref: 'src/S1.txt', waitFor: 'work' },
      ],
    },
  });
  writeFiles(project.sandbox, { 'library/version': '1\n' });
  project.sh(`(cd ../library; git init -q; git add -A; git commit -qm One)
    for name in lib unused; do git -c protocol.file.allow=always submodule -q add ../library $name; done
    git commit -qm "Add the library"; git submodule -q deinit unused; rm -rf ../library`);

  const bump = () => project.sh('(cd lib; echo 2 > version; git commit -qam Two); git commit -qam Bump');
  const said = await ends(0, meanwhile(project, bump));

  expect(project.calls[1].assignment).toContain("lib points at a commit that the user's copy of that submodule lacks");
  expect(said).toContain('Cannot land: lib/version (inside a submodule)');
  expect(project.noted('gates')).toEqual(['1', '2']);
  expect(project.filesOf()).toEqual(['.pitwall/STEPS.md', 'src/S1.txt']);
  expect(uncommitted(project)).toBe('');
});
