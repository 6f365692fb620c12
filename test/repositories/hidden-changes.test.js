import { expect, test } from 'vitest';
import { mendCheckout } from '../../src/engine/recovery/recover.ts';
import { operationUnderWay, uncommittedPaths } from '../../src/lanes/checkout/checkout.ts';
import { noteMove } from '../../src/lanes/checkout/take-back.ts';
import { gitProblems } from '../../src/lanes/git/preflight.ts';
import { clearRefLocks, moveRefs, pin } from '../../src/lanes/refs/refs.ts';
import { writeFiles } from '../support/project.js';
import { land, makeRepository, moveOf } from './moves.js';

const FLAGS = [
  ['--skip-worktree', 'S'],
  ['--assume-unchanged', 'h'],
];

test.each(FLAGS)('a file marked %s is in the way while it differs, and keeps its flag', async (flag, tag) => {
  const project = makeRepository({ files: { 'a.conf': 'old\n', 'gone.conf': 'old\n' } });
  const move = moveOf(project, 'echo new > a.conf; rm gone.conf');
  project.sh(`git update-index ${flag} a.conf gone.conf; : > a.conf; echo own > gone.conf`);

  expect(await land(project, move)).toMatch(/changes to a.conf and gone.conf are in the way.*--no-skip-worktree/);
  expect([project.read('a.conf'), project.read('gone.conf')]).toEqual(['', 'own\n']);

  project.sh('echo old | tee a.conf gone.conf');
  expect(await land(project, move)).toBeUndefined();
  expect(project.sh('git ls-files -v "*.conf"; cat *.conf; git status -s')).toBe(`${tag} a.conf\nnew`);
});

test.each(FLAGS)(
  'a take-back leaves an emptied file marked %s, and restores one that the move wrote',
  async (flag, tag) => {
    const project = makeRepository({ files: { a: 'old\n', b: 'old\n' } });
    const { branch, commit } = moveOf(project, 'echo new | tee a > b');
    await noteMove(project.opened, { branch, commit, paths: ['a', 'b'], index: [] });
    project.sh(`git update-index ${flag} a b; : > a; echo new > b`);

    await mendCheckout(project.opened);

    expect(project.sh('git ls-files -v a b; cat a b')).toBe(`${tag} a\n${tag} b\nold`);
  },
);

test("unnormalised line ends are not the user's change, and a move that fails leaves them as they were", async () => {
  const project = makeRepository({ files: { 'old.txt': 'a\r\nb\r\n', 'mine.txt': 'a\r\n', flagged: 'old\n' } });
  project.sh(`echo '*.txt text eol=lf' > .gitattributes; git add .gitattributes; git commit -qm Attributes`);
  const move = moveOf(
    project,
    `echo c > old.txt; echo new > flagged; echo new > ignored
    git update-index --assume-unchanged mine.txt`,
  );
  project.sh(`touch -t 202001010000 old.txt; printf 'b\\r\\n' > mine.txt; git update-index --skip-worktree flagged
    echo ignored | tee ignored > .git/info/exclude`);
  expect(project.git('status', '-s')).toContain('old.txt');
  expect(await uncommittedPaths(project.opened)).toEqual(['mine.txt']);

  expect(await land(project, move)).toContain('ignored');
  expect(project.read('old.txt')).toBe('a\r\nb\r\n');
  expect(project.sh('git ls-files -v flagged; cat flagged')).toBe('S flagged\nold');

  project.sh('rm ignored');
  expect(await land(project, move)).toBeUndefined();
  expect(project.read('old.txt')).toBe('c\n');
});

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 is in the way, and taken back, as any other',
  async () => {
    const [name, project] = [`"$(printf 'caf\\351\\nx')"`, makeRepository()];
    project.sh(`echo old > ${name}; git add -A; git commit -qm Odd`);
    const move = moveOf(project, `echo new > ${name}`);
    project.sh(`git update-index --skip-worktree ${name}; echo mine > ${name}`);
    expect(await land(project, move)).toContain('in the way');

    // Git writes the files and the index before it finds that the branch cannot move.
    project.sh(`echo old > ${name}; mkdir -p .git/logs/refs/heads/x; rm .git/logs/refs/heads/main
    mv .git/logs/refs/heads/x .git/logs/refs/heads/main; : > .git/logs/refs/heads/main/x`);
    expect(await land(project, move)).toContain('logs/refs/heads/main');
    expect(project.sh(`cat ${name}; git status -s; git ls-files -v caf*`)).toBe('old\nS "caf\\351\\nx"');
  },
);

test('a series of reverts is under way between its commits too', async () => {
  const project = makeRepository();
  project.sh(`for n in 1 2 3; do echo $n > a; git add a; git commit -qm $n; done
    ! git revert --no-edit HEAD~1 HEAD~2; git commit -qam Resolved`);
  expect(await operationUnderWay(project.opened)).toBe('revert');
});

test("the lanes' pins lose their stale locks, and go when the project moves", async () => {
  const project = makeRepository();
  const commit = project.git('rev-parse', 'HEAD');
  project.write({ '.git/refs/pitwall-lanes/shop-1/a.lock': '', '.git/refs/pitwall/shop-1/S1/work.lock': '' });
  clearRefLocks(project.opened);
  const refs = ['pitwall-lanes/shop-1/a', 'pitwall/shop-1/S1/work', 'pitwall-lanes/shop-10/a'];
  await pin(project.opened, ...refs.map((ref) => ({ ref: `refs/${ref}`, commit })));

  await moveRefs({ ...project.opened, key: 'shop-2' }, 'shop-1');

  expect(project.sh('git for-each-ref --format="%(refname:strip=2)" refs/pitwall refs/pitwall-lanes')).toBe(
    'shop-10/a\nshop-2/S1/work',
  );
});

test('git before 2.31 is a fatal problem', async () => {
  const project = makeRepository();
  const [git, path] = [project.sh('command -v git'), process.env.PATH];
  const problemsWith = (version) => {
    const script = `#!/bin/sh\ncase "$*" in *--version) echo 'git version ${version}' ;; *) exec '${git}' "$@" ;; esac\n`;
    writeFiles(project.sandbox, { 'bin/git': script });
    process.env.PATH = `${project.sandbox}/bin:${path}`;
    return gitProblems(project.opened);
  };
  expect(await problemsWith('2.30.1 (Apple Git-130)')).toMatchObject([
    { fatal: true, text: expect.stringContaining('Git 2.30.1 is too old'), fix: 'Install git 2.31 or later.' },
  ]);
  expect(await problemsWith('2.4.11')).toHaveLength(1);
  expect(await problemsWith('2.31.0')).toEqual([]);
  expect(await problemsWith('3.0.0.rc1')).toEqual([]);
});
