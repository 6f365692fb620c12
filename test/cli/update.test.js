import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shippedRoles } from '../../src/config/roles/roles.ts';
import { openProject } from '../../src/project/open.ts';
import { advice, applyChange, pendingChanges } from '../../src/update/changes.ts';
import { settingsWith } from '../config/support.js';
import { makeProject } from '../support/project.js';

const SCHEMA_LINE = '# yaml-language-server: $schema=schemas/config.json';
const ROLE = '---\nversion: 2\nwrites: targets\n---\n\nMy own words.\n';

test('shows what it would change, changes only that, and then has nothing to do', async () => {
  const settings = '# Mine.\nmodels:\n  main:\n    primary: { harness: claude, model: 4.10 } # Paid for.\n';
  const kept = { '.pitwall/roles/coder.md': ROLE, '.pitwall/STATE.yaml': '# In progress.\nversion: 1\n' };
  const profiles = 'solo:\n  - { role: coder }\n';
  const project = makeProject({
    files: { '.pitwall/config.yaml': settings, '.pitwall/roles/profiles.yaml': profiles, ...kept },
  });
  project.sh('git rm -q .pitwall/DECISIONS.md && git commit -qm Remove');

  const check = await project.pitwall('update', '--check');
  expect(check.exitCode, check.all).toBe(1);
  expect(check.stdout).toContain('Add .pitwall/DECISIONS.md, which is missing.');
  expect(check.stdout).toContain(`  + ${SCHEMA_LINE}\n  + version: 1`);
  expect(project.git('status', '--porcelain')).toBe('');

  expect((await project.pitwall('update')).exitCode).toBe(0);
  expect(project.read('.pitwall/config.yaml')).toBe(`${SCHEMA_LINE}\n${settings}version: 1\n`);
  expect(project.read('.pitwall/.gitignore')).toBe('STATE.yaml\n.*.tmp\nschemas/\n');
  expect(project.read('.pitwall/roles/profiles.yaml')).toBe(
    `# yaml-language-server: $schema=../schemas/profiles.json\n${profiles}`,
  );
  for (const [path, text] of Object.entries(kept)) expect(project.read(path)).toBe(text);
  expect(JSON.parse(project.read('.pitwall/schemas/profiles.json')).title).toBe('Pitwall profiles');
  expect((await project.pitwall('update')).stdout).toMatch(/^\.pitwall\/ needs no change/);

  rmSync(join(project.dir, '.pitwall/schemas'), { recursive: true });
  expect((await project.pitwall('update', '--check')).exitCode).toBe(0);
});

test('what `init` writes is up to date', async () => {
  const project = makeProject();
  project.sh('git rm -qr .pitwall');
  await project.pitwall('init');
  expect((await project.pitwall('update', '--check')).all).toMatch(/^\.pitwall\/ needs no change/);
});

test.each(['config.yaml', 'STATE.yaml'])('leaves everything alone when a newer Pitwall wrote %s', async (file) => {
  const project = makeProject({ files: { [`.pitwall/${file}`]: 'version: 2\nnew: true\n' } });
  const { exitCode, stderr } = await project.pitwall('update');
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(new RegExp(`${file}:1: .*newer Pitwall.*Update Pitwall`));
  expect(project.read('.pitwall/.gitignore')).toBe('STATE.yaml\n');
});

test.each([
  ['Windows text', '\ufefflanes: 2\r\n', `\ufeff${SCHEMA_LINE}\r\nlanes: 2\r\nversion: 1\r\n`],
  ['no last line end', 'lanes: 2', `${SCHEMA_LINE}\nlanes: 2\nversion: 1`],
  ['only comments', '# None.\n', `${SCHEMA_LINE}\n# None.\nversion: 1\n`],
  ['a version left blank', '---\nversion:\nlanes: 2\n', `${SCHEMA_LINE}\n---\nversion: 1\nlanes: 2\n`],
  ['braces', '{ lanes: 2 }\n', `${SCHEMA_LINE}\n{ lanes: 2, version: 1 }\n`],
  ['a schema of its own', '#yaml-language-server: $schema=my.json\nversion: 1\n', undefined],
])('settings with %s keep their form', (_, project, wanted) => {
  const { memoryDir } = settingsWith({ project });
  const change = pendingChanges({ memoryDir }).find(({ file }) => file === 'config.yaml');
  if (change) applyChange({ memoryDir }, change);
  expect(change && readFileSync(join(memoryDir, 'config.yaml'), 'utf8')).toBe(wanted);
});

test("a .gitignore keeps the user's own spellings and exceptions, and a save meanwhile is not overwritten", () => {
  const { memoryDir } = settingsWith({ files: { '.gitignore': '!STATE.yaml\r\n/schemas' } });
  const change = pendingChanges({ memoryDir }).find(({ file }) => file === '.gitignore');
  expect(change.after).toBe('!STATE.yaml\r\n/schemas\r\n.*.tmp\r\n');
  expect(() => applyChange({ memoryDir }, { ...change, before: 'older' })).toThrow('has changed meanwhile');
});

test('tells of an own role that hides a newer shipped one, and of state that git tracks', async () => {
  const project = makeProject({ files: { '.pitwall/roles/coder.md': ROLE, '.pitwall/STATE.yaml': 'version: 1\n' } });
  project.git('add', '--force', '.pitwall/STATE.yaml');
  const newer = shippedRoles().map((role) => ({ ...role, version: 3 }));
  expect(await advice(await openProject(project.dir), newer)).toEqual([
    expect.stringMatching(/roles\/coder\.md is version 2 and hides the shipped version 3/),
    expect.stringMatching(/^Git tracks .*STATE\.yaml/),
  ]);
});
