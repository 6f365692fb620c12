import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/project.js';
import { makeLane } from './support.js';

function reviewing() {
  const made = makeLane({ 'src/a.txt': 'ours\n' }, { writes: 'nothing' });
  writeFiles(made.root, { 'away/private.txt': 'private\n' });
  symlinkSync('../away', join(made.lane, 'link'));
  symlinkSync('src', join(made.lane, 'inside'));
  return { ...made, away: join(made.root, 'away'), file: join(made.root, 'away/private.txt') };
}

test('no file tool leaves the lane, by a path, a link, a glob or an option', async () => {
  const { call, away, file } = reviewing();
  const paths = [file, '../away/private.txt', 'link/private.txt', '.git/config'];
  const git = [
    ...[`diff ${file} src/a.txt`, 'diff --no-index link src', 'diff ../lane/link/ ../lane/src'],
    ...[`blame --cont=${file} src/a.txt`, `blame -wS${file} src/a.txt`, `blame --ignore-revs-file=${file} src/a.txt`],
    ...[`ls-files -oX${file}`, `diff -O${file}`, 'diff link/../away src'],
  ];
  for (const [name, input] of [
    ...paths.map((path) => ['read', { path }]),
    ...[...paths, away, 'link'].map((path) => ['search', { pattern: '.', path }]),
    ...[away, '..', 'link'].map((path) => ['list', { path }]),
    ...['../away/*', `{a,${away}}/*`].map((glob) => ['search', { pattern: '.', glob }]),
    ...git.map((line) => ['git', { args: line.split(' ') }]),
  ])
    expect((await call(name, input)).output, JSON.stringify(input)).toMatch(/^Refused/);
  for (const glob of [undefined, 'link/*'])
    expect((await call('search', { pattern: 'private', glob })).output).toBe('No matches.');
});

test('honest calls pass', async () => {
  const { call } = reviewing();
  expect((await call('read', { path: 'inside/a.txt' })).output).toBe('1\tours');
  for (const line of [
    'log -SOrder -- src',
    'log --grep /api/users',
    'diff HEAD..HEAD -- .',
    'ls-files --exclude-standard',
  ])
    expect(await call('git', { args: line.split(' ') }), line).toMatchObject({ ok: true });
});

test('of the evidence folder, they reach only what an assignment points at', async () => {
  const { call, root } = reviewing();
  const allowed = ['runs/this/change.diff', 'gates/S1/a.log', 'runs/earlier/artifacts/shot.txt'];
  const refused = ['runs/earlier/stdout', 'events.jsonl', 'work/2/file'];
  writeFiles(root, Object.fromEntries([...allowed, ...refused].map((path) => [path, 'text'])));
  for (const path of [...allowed, ...refused])
    expect((await call('read', { path: join(root, path) })).ok, path).toBe(allowed.includes(path));
});
