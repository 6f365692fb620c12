// Each folder here holds a project as a released version left it. Never edit one: every later version must open it.

import { readdirSync, readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { encodeState } from '../../src/policy/state/state.ts';
import { readState } from '../../src/project/state-file.ts';
import { folderWith } from '../memory/support.js';
import { makeProject } from '../support/project.js';

const here = new URL('.', import.meta.url);
const versions = readdirSync(here).filter((name) => name.startsWith('version-'));

test.each(versions)('a project paused in mid-step by %s opens whole, and goes on where it stopped', async (version) => {
  const stored = (name) => readFileSync(new URL(`${version}/${name}`, here), 'utf8');
  const project = makeProject();
  execaSync('git', ['fast-import', '--quiet', '--force'], {
    ...project.options,
    input: stored('repository.fast-export'),
  });
  project.git('reset', '--quiet', '--hard');
  for (const name of ['STEPS.md', 'STATE.yaml', 'DECISIONS.md', 'config.yaml'])
    project.write({ [`.pitwall/${name}`]: stored(name) });

  expect(await project.status()).toMatchObject({
    state: 'paused',
    steps: [{ status: 'done' }, { status: 'skipped' }, { status: 'waiting', attempts: 1 }],
    questions: [
      { kind: 'offer', role: 'security' },
      { kind: 'model-failure', role: 'reviewer', options: ['retry', 'backup', 'backup-always'] },
    ],
  });
  expect((await project.pitwall('model', 'tester')).stdout).toContain('standing yes');
  expect((await project.pitwall('answer', project.questions[1].id, 'backup')).exitCode).toBe(0);
  expect((await project.pitwall('run')).exitCode).toBe(0);

  expect(project.calls).toMatchObject([{ role: 'reviewer', model: 'spare' }, { role: 'tester' }]);
  expect(project.calls[0].assignment).toContain('Mind the empty password');
  expect(project.landed()).toEqual(['Step S1', 'Check passwords']);
  expect(project.read('.pitwall/DECISIONS.md').startsWith(stored('DECISIONS.md'))).toBe(true);
  expect((await project.pitwall('kept')).stdout).toContain('notes.txt');
});

// States with errands, councils, races, a queue and more.
const states = versions.flatMap((version) =>
  readdirSync(new URL(version, here)).flatMap((name) => (/^STATE\..+\.yaml$/.test(name) ? `${version}/${name}` : [])),
);

test.each(states)('nothing of %s is dropped', (file) => {
  const text = readFileSync(new URL(file, here), 'utf8');
  expect(encodeState(readState({ memoryDir: folderWith({ 'STATE.yaml': text }) }))).toMatchObject(parse(text));
});
