import { expect, test } from 'vitest';
import { parsePlan } from '../../src/memory/steps.ts';
import { closingFaults } from '../../src/policy/checks/kind.ts';
import { decide } from '../../src/policy/decide.ts';
import { profileOf } from '../../src/policy/stages/profile.ts';
import { newAttempt } from '../../src/policy/state/attempt.ts';
import { BACKUP, configOf, PRIMARY, World } from './world.js';

const MINUTE = 60_000;
const failing = (failure) => (action) =>
  action.run?.slot.harness === 'claude' ? { failure: { message: 'No.', ...failure }, writes: false } : {};
const harnesses = (world) => world.launches.map(({ role, slot }) => `${role} ${slot.harness}`);

test('with one subscription, the question leads with waiting for the reset, and the work then goes on by itself', () => {
  const world = new World({ models: { main: { primary: PRIMARY } } });
  const resetAt = world.now + 180 * MINUTE;

  const { until } = world.play(failing({ class: 'usage-limit', resetAt }));

  expect(world.launches).toHaveLength(1);
  expect(world.state.questions).toMatchObject([
    { options: ['retry'], text: expect.stringMatching(/^Waiting for the reset\. The next try is due at/) },
  ]);
  expect(until - resetAt).toBeGreaterThanOrEqual(0);
  expect(until - resetAt).toBeLessThan(MINUTE);
  world.now = until;
  expect(world.play().type).toBe('commit');
  expect(world.state.questions).toEqual([]);
  expect(world.job.failureCount).toBe(0);
});

test('without a reset time it tries after a minute and then with growing waits, on the same question', () => {
  const world = new World();
  const waits = Array.from({ length: 7 }, () => {
    const { until } = world.play(failing({ class: 'overload' }));
    const wait = (until - world.now) / MINUTE;
    world.now = until;
    return wait;
  });
  expect(waits).toEqual([1, 2, 4, 8, 16, 30, 30]);
  expect(world.state.questions.map(({ id }) => id)).toEqual(['Q1']);
});

test('roles that share the failed account wait on one question, and the record names them all', () => {
  const world = new World();
  world.play(failing({ class: 'usage-limit' }));
  expect(world.state.questions[0].text).toContain('also serves Reviewer and Tester');

  world.order({ type: 'answer', id: 'Q1', option: 'backup' });

  expect(world.play(failing({ class: 'usage-limit' })).type).toBe('commit');
  expect(world.state.questionsAsked).toBe(1);
  expect(world.records[0].answer).toContain('Coder on codex gpt, Reviewer on codex gpt, Tester on codex gpt');
});

test('a backup on the account that is logged out is not offered', () => {
  const world = new World({ models: { main: { primary: PRIMARY, backup: { ...PRIMARY, model: 'opus' } } } });
  world.play(failing({ class: 'login' }));
  expect(world.state.questions[0].options).toEqual(['retry']);
});

test('a yes ends a try of the primary that is under way', () => {
  const world = new World();
  world.now = world.play(failing({ class: 'billing' })).until;
  world.turn();

  world.order({ type: 'answer', id: 'Q1', option: 'backup' });

  expect(world.attempt.runs).toMatchObject([{ slot: PRIMARY, stop: expect.any(String) }]);
  world.turn({ ending: 'interrupted' });
  expect(world.next).toMatchObject({ type: 'launch', slot: BACKUP });
});

test("Main's model fails over like any other", () => {
  const world = new World();
  world.play();
  world.turn({ red: 'red' });
  world.play(failing({ class: 'login' }));
  expect(world.state.questions).toMatchObject([{ kind: 'model-failure', role: 'main' }]);

  world.order({ type: 'answer', id: 'Q1', option: 'backup' });

  expect(world.play().type).toBe('commit');
  expect(harnesses(world).slice(-2)).toEqual(['main claude', 'main codex']);
});

test('a slot that the project does not allow is never launched, even with a yes from before', () => {
  const world = new World();
  world.order({ type: 'backup', role: 'coder', use: 'on' });
  world.config = configOf({ allow: { providers: ['anthropic'] } });

  world.play();

  expect(world.launches).toEqual([]);
  expect(world.state.questions[0].text).toContain('allow.providers');
});

test.each([
  ['step', { cost: 0.15 }, 'S1 has used $0.20'],
  ['run', { tokens: 200 }, 'This run has used 200 tokens'],
])('reaching the budget of a %s is a question, and a yes allows as much again', (scope, budget, said) => {
  const world = new World({ budgets: { [scope]: budget } });
  world.play();
  expect(world.state.questions).toMatchObject([{ kind: 'budget', text: expect.stringContaining(said) }]);
  expect(world.launches).toHaveLength(2);

  world.order({ type: 'answer', id: 'Q1', option: 'continue' });

  expect(world.play().type).toBe('commit');
});

test('a handoff that was altered in STATE.yaml closes nothing, and its stages run again', () => {
  const world = new World();
  world.play();
  world.attempt.handoffs[0].summary = 'Something else.';

  expect(closingFaults(world.contextOf())).toEqual(['the handoff of coder does not match what it was built on']);
  expect(world.play().type).toBe('commit');
  expect(world.launches).toHaveLength(6);
});

test.each([
  ['**Risk:** high\n**Target files:** a\n### Objective gates\n- [ ] `x`', 'its risk is high'],
  ['**Target files:** a\n### Objective gates\n- [ ] `x`\n- [ ] It works', 'S1.O2 is no command, so it needs a tester'],
  ['**Target files:** a', 'it has no command gate'],
  ['### Objective gates\n- [ ] `x`', 'it has no target list'],
  ['**Target files:** a\n### Objective gates\n- [ ] `x`', undefined],
])('a quick card with %j becomes standard because: %s', (body, escalated) => {
  const { config } = new World({ profile: 'quick', gates: [], landGates: [] });
  const [card] = parsePlan(`## S1 — One\n${body}\n`, 'STEPS.md').cards;
  expect(profileOf(config, card)).toMatchObject({ name: escalated ? 'standard' : 'quick', escalated });
});

test("widening the scope for a Tester's change voids the Reviewer's verdict", () => {
  const world = new World();
  world.play(({ run, check }) => ({
    strays: run?.role === 'tester',
    red: check === 'gates' && world.attempt.wider && 'red',
  }));
  expect(world.state.questions).toMatchObject([{ kind: 'scope', role: 'tester' }]);

  world.order({ type: 'answer', id: 'Q1', option: 'widen' });

  expect(world.play().type).toBe('commit');
  expect(world.launches.map(({ role }) => role)).toEqual(['coder', 'reviewer', 'tester', 'reviewer']);
});

test("a step that an edit sends back while a later role's model is down waits on one question", () => {
  const world = new World();
  world.play(({ run }) => (run?.role === 'reviewer' ? { failure: { class: 'login', message: 'No.' } } : {}));
  world.editCard();
  world.order({ type: 'resume', anew: true });

  const { until } = world.play(failing({ class: 'login' }));

  expect(until).toBeGreaterThan(world.now);
  expect(world.state.questions).toMatchObject([{ role: 'coder' }]);
});

test('nobody is paid to judge a tree whose landGate is known to be red', () => {
  const world = new World();
  world.play(({ commands }) => ({ red: commands?.includes('slow') && 'red', writes: world.launches.length < 2 }));
  expect(world.launches.map(({ role }) => role)).toEqual(['coder', 'reviewer', 'tester', 'coder', 'coder']);
});

test('a protected test can still be released once its dispute is lost and the attempts are used up', () => {
  const world = new World();
  const luck = ({ check, run }) => ({
    red: check === 'gates' && world.attempt.writtenTests.length > 0 && 'red',
    verdict: run && world.launches.length === 4 ? 'block' : 'pass',
  });
  world.play(luck);
  world.order({ type: 'answer', id: 'Q1', option: 'keep' });
  world.play(luck);
  expect(world.state.questions).toMatchObject([
    { kind: 'limit', options: ['retry', 'release', 'skip', 'park', 'race'] },
  ]);

  world.order({ type: 'answer', id: 'Q2', option: 'release' });

  expect(world.job).toMatchObject({ attempts: [{ protectedTests: [] }], failureCount: 0 });
});

test('a model that answers and then fails keeps its question, and is not paid again and again for an overflow', () => {
  const world = new World();
  const ids = [];
  for (let tries = 0; tries < 4; tries++) {
    world.now = world.play((action) => ({ ...failing({ class: 'context-overflow' })(action), paid: true })).until;
    ids.push(world.state.questions[0].id);
    if (!world.now) break;
    world.turn();
    world.emit({ type: 'model-answered' });
    expect(world.state.questions).toEqual([]);
  }
  expect(ids).toEqual(['Q1', 'Q1', 'Q1', 'Q2']);
  expect(world.state.questions).toMatchObject([{ kind: 'no-result' }]);
});

test.each(['network', 'stall', 'rate-limit'])(
  'runs that are paid for and end in %s are not repeated for ever',
  (name) => {
    const world = new World();
    const luck = (action) => ({ ...failing({ class: name })(action), paid: true });
    for (let wait = world.play(luck); wait.until; wait = world.play(luck)) world.now = wait.until;

    expect(world.launches).toHaveLength(5);
    expect(world.state.questions).toMatchObject([{ kind: 'no-result' }]);
  },
);

test('two steps that fail on one account at once wait on one question', () => {
  const world = new World({ lanes: 2 });
  world.play(failing({ class: 'login' }));
  world.state.questions[0].step = 'S2';
  world.state.jobs.push({ ...world.job, id: 'S2', attempts: [{ ...world.attempt, lane: 2 }] });
  world.emit(world.perform({ type: 'launch', step: 'S1', role: 'coder', slot: PRIMARY, backup: false, proves: [] }));

  world.turn({ failure: { class: 'login', message: 'No.' } });

  expect(world.state.questions).toHaveLength(1);
  expect(world.next).toMatchObject({ type: 'wait', reason: expect.stringContaining('waits on Q1 too') });
});

test('a yes to an empty change does not outlive an edit of the card', () => {
  const world = new World();
  world.play(() => ({ writes: false }));
  world.order({ type: 'answer', id: 'Q1', option: 'accept' });
  world.editCard();

  world.play(() => ({ writes: false }));

  expect(world.state.questions).toMatchObject([{ id: 'Q2', kind: 'empty-change' }]);
});

test("a Coder's pass does not cover what a later Coder left, even if the card is as it was", () => {
  const world = new World({ profile: 'quick' });
  world.play();
  const { plan } = world;
  world.editCard();
  while (world.next.type !== 'watch') world.turn();
  world.plan = plan;

  world.turn({ ending: 'no-result' });
  expect(world.turn().type).toBe('follow-card');

  expect(world.next).toMatchObject({ type: 'launch', role: 'coder' });
});

test("a parked step keeps the user's answers for when it is reopened", () => {
  const world = new World();
  world.play(() => ({ verdict: 'block' }));
  world.order({ type: 'answer', id: 'Q1', option: 'retry', words: 'Use the old API' });

  world.emit({ type: 'shelved' });
  world.play();

  expect(world.launches.at(-1).notes).toEqual([expect.stringContaining('Use the old API')]);
});

test('a step in progress gives up its lane to one that it has come to depend on', () => {
  const world = new World();
  world.play();
  world.plan = parsePlan(`## S0 — First\n\n${world.card.text}`, 'STEPS.md');

  world.turn();

  expect(decide(world.files, world.now)).toMatchObject([
    { step: 'S1', type: 'wait' },
    { step: 'S0', type: 'open' },
  ]);
});

test('a step that is planned anew goes on in a new attempt, which has only the findings of the old', () => {
  const world = new World({ profile: 'workshop' });
  const luck = ({ run }) => ({ verdict: run?.role === 'author' ? 'revise' : 'pass', weakens: true });
  while (world.next.type !== 'start-over') world.turn(luck(world.next));
  const { base, lane, candidate, findings } = world.attempt;
  expect([candidate.checks.length, findings.length]).toEqual([1, 1]);

  world.turn();

  const { tree } = world.attempt.candidate;
  const { noteBack } = world.attempt;
  expect(tree).not.toBe(candidate.tree);
  expect(world.job.attempts).toEqual([
    newAttempt({ base, lane, findings, noteBack, candidate: { tree, rules: candidate.rules } }),
  ]);
});

test('findings beside a question about the commit message are no objection to the code', () => {
  const world = new World();
  world.turn({ red: 'red' }, world.play());
  world.play(({ run }) => (run?.role === 'main' ? { verdict: 'block', finding: true } : {}));
  world.order({ type: 'answer', id: world.state.questions[0].id, option: 'retry', words: 'Add it' });

  expect(world.play().type).toBe('commit');
});

test('a red gate runs again on the same code once the blocked Coder has its answer', () => {
  const world = new World();
  world.play(({ run }) => {
    if (world.launches.length === 0) return {};
    return run && world.launches.length === 2 ? { verdict: 'block', writes: false } : { red: 'red' };
  });
  expect(world.state.questions).toMatchObject([{ kind: 'blocked' }]);

  world.order({ type: 'answer', id: 'Q1', option: 'retry' });

  expect(world.play(() => ({ writes: false })).type).toBe('commit');
  expect(world.job.failureCount).toBe(1);
});

test.each(['blocked', 'limit', 'gate', 'service', 'error', 'cluster'])(
  'after `retry` on the question %s, a red gate is no longer held against the same code',
  (kind) => {
    const world = new World();
    world.play();
    world.attempt.trials.gates.results[0].status = 'red';
    world.emit({ type: 'asked', question: { kind, role: 'coder', text: 'The disk is full.' } });

    world.order({ type: 'answer', id: world.state.questions[0].id, option: 'retry' });

    expect(world.attempt.trials).toEqual({});
  },
);
