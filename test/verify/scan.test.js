import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { makeRepository } from '../repositories/moves.js';
import { KEY, measured, measuredTree, reasons } from './measuring.js';

const MARKERS = '<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n';
const shop = (files = {}) =>
  makeRepository({ files: { '.gitattributes': '*.lock -diff\n*.ts binary\n', ...files }, env: { SHOP_API_KEY: KEY } });

test('a secret is found whatever the attributes, bytes or name of its file', async () => {
  const project = shop();
  project.write({ 'a.lock': KEY, 'b.bin': `\0\xff${KEY}`, 'c\nd': KEY });
  project.write({ 'utf16.txt': [...KEY].join('\0'), 'empty.txt': '' });
  const isLinux = process.platform === 'linux';

  const { flaws } = await measured(
    project,
    `ln -s ${KEY} link; ${isLinux ? `echo ${KEY} > "$(printf 'z\\351')"` : ''}`,
  );

  const files = ['a.lock', 'b.bin', 'c d', 'link', 'utf16.txt', ...(isLinux ? ['z\ufffd'] : [])];
  expect(flaws).toEqual(files.map((file) => `${file} holds the value of the secret SHOP_API_KEY`));
});

test('a secret that the base holds, in any file, is no flaw', async () => {
  const project = shop({ 'known.lock': KEY });
  project.write({ 'a.lock': KEY, 'known.lock': `${KEY}\nmore` });

  expect((await measured(project, '')).flaws).toEqual([]);
});

test('a secret is found across the batches of a long file, and in a zip', async () => {
  const project = shop();
  const head = Buffer.alloc(30);
  head.write('PK\x03\x04\x14\0\0\0\x08', 'latin1');
  writeFileSync(join(project.dir, 'a.zip'), Buffer.concat([head, deflateRawSync(`${KEY} `.repeat(9)), head]));
  project.write({ 'long.txt': `${' '.repeat(17 * 2 ** 16 - 50)}${KEY}${' '.repeat(2 ** 20)}` });

  expect((await measured(project, '')).flaws.map((flaw) => flaw.split(' ')[0])).toEqual(['a.zip', 'long.txt']);
});

test('new conflict markers are for a reviewer, and a flaw once the step has had a conflict', async () => {
  const project = shop({ 'fixture.txt': MARKERS });
  project.write({ 'yarn.lock': MARKERS, 'fixture.txt': `${MARKERS}more\n`, 'quote.md': '>>>>>>> deep\n' });

  const without = await measured(project, '');
  expect([reasons(without), without.flaws]).toEqual([{ 'yarn.lock': 'conflict markers were added' }, []]);

  const after = await measured(project, '', ['yarn.lock']);
  expect(after.checks).toEqual([]);
  expect(after.flaws).toEqual(['quote.md still holds conflict markers', 'yarn.lock still holds conflict markers']);
});

test('a weakened check is seen in a file that git does not diff, and under any name', async () => {
  const project = shop({ 'src/a.ts': 'a\n' });
  project.write({
    'src/a.ts': '// @ts-nocheck\na\n',
    'src/b.js': '/* eslint-disable */ // \0',
    'a\nb/conftest.py': 'x',
  });

  expect(reasons(await measured(project, ''))).toEqual({
    'a\nb/conftest.py': 'a file that a gate may load by itself was added',
    'src/a.ts': 'a check is newly turned off (@ts-nocheck)',
    'src/b.js': 'a check is newly turned off (eslint-disable)',
  });
});

test('what straddles two pieces of a file counts once', async () => {
  const many = (text) => text.repeat(20_000);
  const project = shop({ 'same.txt': many(MARKERS), 'more.txt': many(MARKERS) });
  project.write({ 'same.txt': many(`${MARKERS}xy\n`), 'more.txt': many(`${MARKERS}xyz\n`) + MARKERS });

  expect(Object.keys(reasons(await measured(project, '')))).toEqual(['more.txt']);
});

test('a blob that git cannot read stops the measuring', async () => {
  const project = shop();
  const [base, tree, blob] = project
    .sh('git rev-parse HEAD; echo a > a.ts; git add a.ts; git write-tree; git rev-parse :a.ts')
    .split('\n');
  await measuredTree(project, base, tree);
  project.sh(`rm -f .git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);

  await expect(measuredTree(project, base, tree)).rejects.toThrow(`git cat-file failed: ${blob} missing`);
});
