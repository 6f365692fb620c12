import { expect, test } from 'vitest';
import { mendCheckout } from '../../../src/engine/recovery/recover.ts';
import { noteMove } from '../../../src/lanes/checkout/take-back.ts';
import { readFromTree } from '../../../src/lanes/git/trees.ts';
import { KEY, measured, measuredTree, reasons } from '../../verify/measuring.js';
import { land, makeRepository, moveOf } from '../moves.js';

test('a very large file is searched to its end, hides no other, and is for a reviewer', async () => {
  const project = makeRepository({ env: { SHOP_API_KEY: KEY } });
  const candidate = await measured(
    project,
    `yes 1,2,3,4,5,6,7 | head -n 10000000 > dump.csv; printf '${KEY}\\n<<<<<<< a\\n>>>>>>> b\\n' >> dump.csv
    head -c 20000000 /dev/zero | tee film.mp4 > padded.js; echo ${KEY} | tee -a film.mp4 > key.txt`,
  );

  expect(candidate.flaws.map((flaw) => flaw.split(' ')[0])).toEqual(['dump.csv', 'film.mp4', 'key.txt']);
  expect(reasons(candidate)).toEqual({
    'dump.csv': 'a file over 16 MB cannot be read for weakened checks, and conflict markers were added',
    'padded.js': 'a file over 16 MB cannot be read for weakened checks',
  });
  expect((await readFromTree(project.opened, candidate.tree, ['dump.csv', 'key.txt'])).get('key.txt')).toBe(`${KEY}\n`);
});

test('50,000 changed files are measured, taken back and landed', async () => {
  const project = makeRepository({ env: { SHOP_API_KEY: KEY } });
  const move = moveOf(project, `mkdir many; (cd many; seq 50000 | split -l 1 -a 5); echo ${KEY} > many/z`);
  const paths = project.git('ls-tree', '-r', '--name-only', move.commit, 'many').split('\n');

  expect(await measuredTree(project, move.base, move.commit)).toMatchObject({
    files: 50_001,
    flaws: ['many/z holds the value of the secret SHOP_API_KEY'],
  });

  await noteMove(project.opened, { branch: 'main', commit: move.commit, paths, index: [] });
  project.git('read-tree', '-m', '-u', 'HEAD', move.commit);
  await mendCheckout(project.opened);
  expect(project.has('many')).toBe(false);

  expect(await land(project, move)).toBeUndefined();
  expect(project.git('status', '-s')).toBe('');
});
