import { expect, test } from 'vitest';
import { answer, assignmentOf, kindsOf, reporting } from '../errands/support.js';
import { revise, run } from '../loop/stories.js';
import { card, makeProject } from '../support/project.js';

const unchanging = { write: { 'src/S1.txt': 'the same\n' } };
const unsafe = reporting('Unsafe.', { verdict: 'revise', findings: [{ problem: 'SQL injection.', fix: 'Bind it' }] });

test.each([
  ['broken JSON', { say: '{"verdict":"revise","summary":"No.","findings":[{"problem":"It leaks."},]}' }],
  ['a word of its own', { say: '{"verdict":"REJECT","summary":"It leaks."}' }],
  ['a changed file', { write: { 'README.md': 'Mine.' }, result: revise('It leaks.') }],
  ['a failing exit', { sh: `echo '{"verdict":"revise","summary":"It leaks."}' >/proc/$PPID/fd/1`, exit: 1 }],
])('a no that comes with %s goes to the Coder', async (name, turn) => {
  if (name === 'a failing exit' && process.platform !== 'linux') return;
  const project = makeProject({ script: { reviewer: [turn, {}] } });
  await run(project);

  expect(project.roles).toEqual(['coder', 'reviewer', 'coder', 'reviewer', 'tester']);
  expect(project.calls[2].assignment).toContain('It leaks.');
});

test('a fresh judge who passes the rejected code does not land it, and the user can uphold or overrule', async () => {
  const project = makeProject({ script: { coder: unchanging, reviewer: [{ result: revise('It leaks.') }, {}] } });
  expect(await run(project, 3)).toMatch(/passed the same code.*It leaks/s);
  expect([kindsOf(project), project.landed()]).toEqual([['objection'], []]);

  await answer(project, 'retry');
  await run(project, 3);
  expect(assignmentOf(project, 'coder')).toMatch(/Fix these:\n.*It leaks/);

  const runs = project.calls.length;
  await answer(project, 'overrule', 'That log is only for tests.');
  await run(project);
  expect(project.roles.slice(runs)).toEqual(['tester']);
  const decisions = project.git('show', 'HEAD:.pitwall/DECISIONS.md');
  expect(decisions).toMatch(/overrule.*Reviewer on [0-9a-f]{7}.*only for tests/s);
  expect(decisions).not.toContain('It leaks');
});

test('parking a step does not wash an objection out of its kept work', async () => {
  const script = {
    coder: [unchanging, { write: {}, result: { verdict: 'block' } }, unchanging],
    reviewer: [{ result: revise('It leaks.') }, {}],
  };
  const project = makeProject({ script });
  await run(project, 3);
  await answer(project, 'park');
  await run(project, 3);
  project.write({ 'other.txt': '' });
  project.sh('git add other.txt && git commit -qm Other');
  await project.pitwall('reopen', 'S1');
  await run(project, 3);

  expect(kindsOf(project)).toEqual(['objection']);
});

test('the third request for one item and place is the user’s, who can overrule it with no further run', async () => {
  const asking = (problem, line) => ({
    result: { verdict: 'revise', findings: [{ ids: ['S1.J1'], ref: `src/S1.txt:${line}`, problem }] },
  });
  const script = { reviewer: [asking('No null check.', 1), asking('Still unguarded.', 3), asking('Guard it.', 4)] };
  const project = makeProject({ cards: [card('S1', { judgments: ['Safe'] })], script });
  expect(await run(project, 3)).toMatch(/same way 3 times.*overrule/s);

  await answer(project, 'overrule');
  await run(project);
  expect(project.roles.slice(6)).toEqual(['tester']);
  expect((await project.pitwall('why', 'S1')).stdout).toContain('The user overruled');
  expect((await project.pitwall('trace', 'S1')).exitCode).toBe(0);
});

test('a judge who is consulted while the Tester works sends the step back, and judges the answer', async () => {
  const project = makeProject({ script: { tester: [{ waitFor: 'go' }, {}], 'ask:1:security': unsafe } });
  await project.pitwall('run', '--detach');
  await project.reached('go');
  await project.pitwall('ask', 'security', 'Is it safe?', '--step', 'S1');
  project.release('go');
  await run(project);

  expect(project.roles.slice(4)).toEqual(['coder', 'reviewer', 'tester', 'security']);
  expect(project.calls[4].assignment).toMatch(/Fix these:\n- SQL injection/);
});

test('a judge who rejects a landed step is heard too', async () => {
  const project = makeProject({ script: { security: unsafe } });
  await run(project);
  expect((await project.pitwall('ask', 'security', 'Is it safe?', '--step', 'S1')).exitCode).toBe(3);
  expect(kindsOf(project)).toEqual(['findings']);
});

const audited = () =>
  makeProject({
    cards: [card('S1', { fields: { Role: 'security' }, todo: ['No injection'] }), card('S2')],
    script: { security: [unsafe, reporting('S1.D1 holds.')] },
  });

test('a rejected audit is done again after its fixes, and only then lets the next card start', async () => {
  const project = audited();
  await run(project, 3);
  await answer(project, 'cards');
  await run(project);

  const starts = project.calls.filter(({ role }) => ['coder', 'security'].includes(role));
  expect(starts.map(({ step }) => step)).toEqual(['S1', 'S3', 'S1', 'S2']);
});

test('a rejected audit that is dismissed ticks nothing', async () => {
  const project = audited();
  await run(project, 3);
  await answer(project, 'dismiss');
  await run(project);

  expect((await project.status()).steps.map(({ status }) => status)).toEqual(['skipped', 'done']);
  expect(project.read('.pitwall/STEPS.md')).toContain('- [ ] [S1.D1] No injection');
});

test.each(['reject', 'rewind'])('a release is asked again after `%s`, and can start from the tip', async (command) => {
  const project = makeProject();
  await run(project);
  await project.pitwall('release');
  await project.pitwall(command, 'S1', 'It deletes users.');

  const { stdout } = await answer(project, 'approve');
  expect(stdout).toContain('It holds the code of S1');
  expect(project.git('tag')).toBe('');

  const again = await answer(project, 'retry');
  expect(again.stdout).toContain(command === 'reject' ? 'It holds the code of S1' : 'Not in it, being still open: S1');
  await answer(project, 'approve');
  expect(project.git('tag', '--points-at', 'HEAD')).toBe('v0.1.0');
});

test('a release whose name has been taken is renamed, with no further run', async () => {
  const project = makeProject();
  await run(project);
  await project.pitwall('release');
  project.git('tag', 'v0.1.0', 'HEAD^');
  const runs = project.calls.length;

  expect((await answer(project, 'approve')).stdout).toContain('The tag v0.1.0 exists');
  await answer(project, 'rename', 'v0.1.1');
  await answer(project, 'approve');

  expect([project.git('tag', '--points-at', 'HEAD'), project.calls.length]).toEqual(['v0.1.1', runs]);
});
