import { join } from 'node:path';
import { expect, test } from 'vitest';
import { problemOf, SAVED_AS } from '../memory/support.js';
import { settingsWith } from './support.js';

const role =
  '---\nwrites: docs\nproves: judgment\nverdicts: { pass: approved }\ncolour: red\n---\n\nKeep the docs true.\n';

test('the shipped roles and profiles load', () => {
  const { roles, profiles } = settingsWith({}).load();
  expect([...roles.keys()]).toEqual(expect.arrayContaining(['main', 'coder', 'reviewer', 'tester', 'security']));
  expect(profiles.get('standard').map(({ role, repairs }) => [role, repairs])).toEqual([
    ['coder', true],
    ['reviewer', false],
    ['tester', false],
  ]);
});

test.each([['nothing odd', (text) => text], ...Object.entries(SAVED_AS)])(
  'a project adds a role, saved with %s',
  (_, save) => {
    const { roles } = settingsWith({
      files: { 'roles/editor.md': save(role), 'roles/README.md': 'Our roles.' },
    }).load();
    expect(roles.get('editor')).toMatchObject({
      name: 'editor',
      title: 'Editor',
      writes: 'docs',
      proves: ['judgment'],
      output: 'result',
      verdicts: { pass: 'approved', revise: 'revise', block: 'block' },
      offeredOn: [],
      advice: {},
      duties: {},
      judges: true,
      needsTargets: false,
      contract: 'Keep the docs true.',
    });
  },
);

test('a project replaces a role and a profile, and the first writer repairs', () => {
  const files = { 'roles/reviewer.md': role, 'roles/profiles.yaml': 'standard: [{ role: reviewer }, { role: coder }]' };
  const { roles, profiles } = settingsWith({ files }).load();
  expect(roles.get('reviewer').writes).toBe('docs');
  expect(profiles.get('standard')).toEqual([
    { role: 'reviewer', repairs: false },
    { role: 'coder', repairs: true },
  ]);
  expect(profiles.has('quick')).toBe(true);
});

test.each([
  ['between two "---" lines', 'mine.md', 1, 'Just a contract.'],
  ['writes is missing', 'mine.md', 2, '---\ntitle: Mine\n---\n'],
  [
    'writes must be one of targets, tests, docs, scratch, nothing, not "all"',
    'mine.md',
    3,
    '---\ntitle: Mine\nwrites: all\n---\n',
  ],
  ['must_prove is not a setting. Did you mean "mustProve"?', 'mine.md', 3, '---\nwrites: docs\nmust_prove: It.\n---\n'],
  ['one kind of task, or a list', 'mine.md', 3, '---\nwrites: docs\nkinds: feature, bug\n---\n'],
  ['only from profiles.yaml', 'profiles.yml', 1, 'standard: [{ role: coder }]'],
  ['Rename the file', 'my role.md', 1, role],
  ['no role "reviwer". Did you mean "reviewer"?', 'profiles.yaml', 3, 'mine:\n- role: coder\n- role: reviwer'],
  ['coder is in mine twice', 'profiles.yaml', 3, 'mine:\n- role: coder\n- role: coder'],
  ['this stage or one before it', 'profiles.yaml', 2, 'mine:\n- { role: coder, block: tester }\n- role: tester'],
  ['cannot repair', 'profiles.yaml', 3, 'mine:\n- role: coder\n- { role: reviewer, repairs: true }'],
  ['No stage of mine can do the work', 'profiles.yaml', 1, 'mine:\n- role: reviewer'],
  ['Did you mean "revise"?', 'profiles.yaml', 2, 'mine:\n- { role: coder, revize: coder }'],
])('a wrong role or profile is refused: %s', (cause, name, line, text) => {
  const { load, memoryDir } = settingsWith({ files: { [`roles/${name}`]: text } });
  expect(problemOf(load)).toEqual({
    file: join(memoryDir, 'roles', name),
    line,
    cause: expect.stringContaining(cause),
  });
});
