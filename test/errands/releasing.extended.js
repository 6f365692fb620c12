import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';
import { answer, assignmentOf, kindsOf, reporting } from './support.js';

const noting = (name) => `echo ${name} >> "$SANDBOX/gates"`;
const DONE = card('S1', { gates: [`\`$ ${noting('card')}\``] }).replaceAll('[ ]', '[x]');

test('a release runs every gate on the tip, is audited and judged, and is tagged locally on a recorded yes', async () => {
  const author = [reporting('Draft one'), reporting('# Notes\n\n- A cart')];
  const project = makeProject({
    cards: [DONE, card('S2')],
    config: { gates: [noting('project')], landGates: [noting('slow')] },
    script: { author },
  });
  project.sh(
    'git tag v1.4.2; touch cart; git add cart; git commit -q -m "Add a cart"; git init -q --bare "$SANDBOX/remote"; git remote add origin "$SANDBOX/remote"',
  );
  const tip = project.git('rev-parse', 'HEAD');

  const ready = await project.pitwall('release', '--audit');
  expect([ready.exitCode, project.roles]).toEqual([3, ['security', 'tester', 'author']]);
  expect(project.noted('gates')).toEqual(['card', 'project', 'slow']);
  expect(ready.stdout).toMatch(/as v1\.5\.0\?.*still open: S2.*Draft one/s);
  expect(assignmentOf(project, 'author')).toMatch(/last release was v1\.4\.2.*Add a cart/s);
  await answer(project, 'revise', 'Shorter');
  expect(assignmentOf(project, 'author')).toMatch(/Draft one.*Shorter/s);
  expect(project.git('tag')).toBe('v1.4.2');

  project.sh('git commit -q --allow-empty -m "Unchecked"');
  expect((await answer(project, 'approve', 'Ship it')).exitCode).toBe(0);
  expect(project.git('rev-parse', 'v1.5.0^{commit}')).toBe(tip);
  expect(project.git('tag', '--list', '--format=%(contents)', 'v1.5.0')).toContain('# Notes\n\n- A cart');
  expect(project.read('.pitwall/DECISIONS.md')).toMatch(/A release is ready.*Ship it/s);
  expect(project.git('ls-remote', 'origin')).toBe('');
  expect(project.roles).not.toContain('coder');
});

test('a red gate holds the release before a token is spent, and a retry starts from the new tip', async () => {
  const project = makeProject({ cards: [DONE], config: { gates: ['test -f fixed'] } });
  expect((await project.pitwall('release', 'v1')).stdout).toContain('`test -f fixed` fails');
  expect([kindsOf(project), project.roles]).toEqual([['not-ready'], []]);
  project.sh('touch fixed; git add fixed; git commit -qm Fix');
  await answer(project, 'retry');
  expect([kindsOf(project), project.roles]).toEqual([['release'], ['tester', 'author']]);
  await answer(project, 'drop');
  expect([project.git('tag'), (await project.status()).state]).toEqual(['', 'done']);
});

test('what the user overrules is named in the final question', async () => {
  const tester = reporting('It crashes.', { verdict: 'revise', summary: 'It crashes at start.' });
  const project = makeProject({ cards: [DONE], config: { gates: ['false', noting('after')] }, script: { tester } });
  await project.pitwall('release');
  expect((await answer(project, 'continue')).stdout).toContain('The Tester is against releasing');
  // Each clean lane starts from the first gate: the second try of the red one, and the round without it.
  expect(project.noted('gates')).toEqual(['card', 'card', 'card', 'after']);
  expect((await answer(project, 'continue')).stdout).toMatch(/waived by you: `false`.*Tester, overruled by you/s);
});

test('a Tester who would ship it, and has a finding, is not said to be against it', async () => {
  const tester = reporting('Stable.', { findings: [{ problem: 'A typo' }] });
  const project = makeProject({ cards: [DONE], script: { tester } });
  expect((await project.pitwall('release')).stdout).toContain('has 1 finding, but is not against releasing');
  expect((await answer(project, 'continue')).stdout).toContain('Tester: I have looked.');
});

test("a rejected audit's findings become cards, and there is no tag", async () => {
  const security = reporting('Open door.', {
    verdict: 'revise',
    findings: [{ problem: 'No login.', fix: 'Add a login.' }],
  });
  const project = makeProject({ cards: [DONE], script: { security } });
  await project.pitwall('release', '--audit');
  await answer(project, 'cards');
  const { steps, errands } = await project.status();
  expect([steps.at(-1).title, errands, project.roles, project.git('tag')]).toEqual([
    'Add a login.',
    [],
    ['security'],
    '',
  ]);
});

test('a tag that exists or cannot be is refused at once', async () => {
  const project = makeProject({ cards: [DONE] });
  project.git('tag', 'v1');
  expect((await project.pitwall('release', 'v1')).stderr).toContain('The tag v1 exists');
  expect((await project.pitwall('release', 'a..b')).stderr).toContain('Git does not accept');
  expect(project.state.errands).toBeUndefined();
});
