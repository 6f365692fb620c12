import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';

const remove = (path) => (project) => rmSync(join(project.dir, path), { recursive: true });
const write = (path, text) => (project) => project.write({ [`.pitwall/${path}`]: text });
const fingerprint = (project) => project.sh('find . -path ./.git -prune -o -type f -exec cksum {} + | sort');

test.each([
  ['no git repository', remove('.git'), ['run'], /not in a git repository.*git init/],
  ['no commit', (project) => project.sh('rm -rf .git; git init -q'), ['run'], /no commit yet.*git commit/],
  ['no .pitwall/', remove('.pitwall'), ['status'], /no \.pitwall\/.*pitwall init/],
  ['no cards', write('STEPS.md', '# Plan\n'), ['run'], /no cards.*## S1/],
  ['no cards to check', remove('.pitwall/STEPS.md'), ['check'], /no cards/],
  ['no model', write('config.yaml', 'version: 1\n'), ['run'], /has no model.*pitwall model/],
  [
    'a harness that is not installed',
    (project) => project.sh('sed -i.old "s#/.*/node#no-such-agent#" ~/.config/pitwall/config.yaml'),
    ['run'],
    /no-such-agent/,
  ],
  ['an unknown role', () => {}, ['model', 'codr', 'claude', 'opus'], /no role "codr".*coder/],
  ['an unknown harness', () => {}, ['model', 'coder', 'claud', 'opus'], /no harness "claud".*claude/],
  [
    'an unknown profile',
    write('STEPS.md', card('S1', { fields: { Profile: 'fast' } })),
    ['run'],
    /STEPS\.md:3: .*"fast".*quick/,
  ],
  ['a wrong setting', write('config.yaml', 'version: 1\nlanes: many\n'), ['run'], /config\.yaml:2: .*lanes/],
  [
    'a program defined by the project',
    write('config.yaml', 'harnesses: { x: { command: [x] } }\n'),
    ['run'],
    /config\.yaml:1: /,
  ],
  ['a newer state', write('STATE.yaml', 'version: 2\n'), ['pause'], /STATE\.yaml:1: .*newer/],
  [
    'a cycle',
    write('STEPS.md', card('S1', { fields: { 'Depends on': 'S2' } }) + card('S2')),
    ['run'],
    /STEPS\.md:\d+: .*S1/,
  ],
  ['a detached HEAD', (project) => project.git('switch', '-q', '--detach'), ['run'], /detached.*branch/],
  ['an unknown step', () => {}, ['run', '--until', 'S9'], /no card S9/],
  ['an unknown question', () => {}, ['answer', 'Q7', 'retry'], /no open question Q7/],
  ['an unknown command', () => {}, ['stats'], /unknown command.*status/s],
  ['a missing argument', () => {}, ['answer'], /missing required argument/],
])('%s gets a message with the cause, exit 2 and no changed file', async (_, spoil, args, message) => {
  const project = makeProject();
  spoil(project);
  const before = fingerprint(project);

  const { exitCode, stderr } = await project.pitwall(...args);

  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(exitCode).toBe(2);
  expect(fingerprint(project)).toBe(before);
});
