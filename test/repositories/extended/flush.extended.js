import { open } from 'node:fs/promises';
import { relative } from 'node:path';
import { expect, test, vi } from 'vitest';
import { mendCheckout } from '../../../src/engine/recovery/recover.ts';
import { noteMove } from '../../../src/lanes/checkout/take-back.ts';
import { land, makeRepository, moveOf, NEW_GIT, WITH_REFTABLE } from '../moves.js';

vi.mock('node:fs/promises', { spy: true });
const real = await vi.importActual('node:fs/promises');

/** What is flushed while the branch is at the base and after it has moved, by path from the git directory. */
function watchFlushes(project, { base, branch }) {
  const flushed = { before: [], after: [] };
  vi.mocked(open).mockImplementation(async (path, flags) => {
    const file = await real.open(path, flags);
    const sync = async () => {
      await file.sync();
      flushed[project.git('rev-parse', branch) === base ? 'before' : 'after'].push(
        relative(project.opened.commonDir, path),
      );
    };
    return { sync, close: () => file.close() };
  });
  return flushed;
}

const CHANGE = 'mkdir src; echo new > src/a';
const all = (paths) => expect.arrayContaining(paths);

test.each([
  ['main', false],
  ['agents/work', true],
])('the loose objects are flushed before %s moves, and the branch after', async (branch, aside) => {
  const project = makeRepository();
  const move = { ...moveOf(project, CHANGE), branch, aside };
  if (aside) project.git('branch', branch);
  const flushed = watchFlushes(project, move);

  expect(await land(project, move)).toBeUndefined();

  const objects = project
    .git('rev-parse', ...['', ':', ':src', ':src/a'].map((path) => move.commit + path))
    .split('\n');
  const files = objects.flatMap((id) => [`objects/${id.slice(0, 2)}`, `objects/${id.slice(0, 2)}/${id.slice(2)}`]);
  expect(new Set(flushed.before)).toEqual(new Set(['objects', ...files]));
  expect(flushed.after).toEqual(all([`refs/heads/${branch}`, 'refs/heads', ...(aside ? ['refs/heads/agents'] : [])]));
});

test('so are objects that came in a pack, and what an LFS pointer stands for', async () => {
  const [project, id] = [makeRepository(), 'abcd'.repeat(16)];
  project.git('config', 'fetch.unpackLimit', '1');
  project.write({ [`.git/lfs/objects/ab/cd/${id}`]: 'large' });
  const move = moveOf(
    project,
    `printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:${id}\\nsize 5\\n' > a`,
  );
  const flushed = watchFlushes(project, move);

  await land(project, move);

  const packs = project.sh('cd .git; ls objects/pack/*.pack objects/pack/*.idx').split('\n');
  expect(flushed.before).toEqual(all([...packs, 'objects/pack', `lfs/objects/ab/cd/${id}`, 'lfs/objects/ab']));
});

test.skipIf(!NEW_GIT)('with reftable, the tables and their list are flushed', async () => {
  const project = makeRepository({ env: WITH_REFTABLE });
  const move = moveOf(project, CHANGE);
  const flushed = watchFlushes(project, move);

  await land(project, move);

  expect(flushed.after).toEqual(all(['reftable', ...project.sh('cd .git; ls reftable/*').split('\n')]));
});

test('a branch that moved just before the engine died is flushed by the next', async () => {
  const project = makeRepository();
  const move = moveOf(project, CHANGE);
  await noteMove(project.opened, { ...move, paths: ['src/a'] });
  project.git('merge', '-q', move.commit);
  const flushed = watchFlushes(project, move);

  await mendCheckout(project.opened);

  expect(flushed.after).toContain('refs/heads/main');
});

test('a commit that cannot be flushed does not land', async () => {
  const project = makeRepository();
  const move = moveOf(project, CHANGE);
  vi.mocked(open).mockRejectedValue(new Error('EIO: i/o error'));

  expect(await land(project, move)).toBe('The commit could not be written to disk: EIO: i/o error');
  expect(project.landed()).toEqual([]);
});
