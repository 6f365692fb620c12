import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureClassSchema } from '../../src/base/contract.ts';
import { World } from './world.js';

const settings = { endOnFailure: true, seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 120) };
const rarely = (arbitrary, odds = 12) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });
const mishap = rarely(fc.constant(true));
const failure = fc.record({ class: fc.constantFrom(...failureClassSchema.options), message: fc.constant('Down.') });
const roleName = fc.constantFrom('coder', 'reviewer', 'tester');
const many = (turn) => fc.array(turn, { minLength: 70, maxLength: 70 });

const turn = fc.record({
  verdict: rarely(fc.constantFrom('revise', 'block')),
  ending: rarely(fc.constantFrom('interrupted', 'no-result'), 25),
  failure: rarely(failure, 25),
  red: rarely(fc.constantFrom('red', 'timeout', 'unusable', 'flaky'), 8),
  warm: fc.boolean(),
  proves: fc.boolean(),
  writes: fc.boolean(),
  tested: fc.boolean(),
  hollow: rarely(fc.constant(true), 3),
  survives: fc.boolean(),
  noEvidence: mishap,
  meddles: mishap,
  weakens: rarely(fc.constant(true), 5),
  strays: rarely(fc.constant(true), 4),
  finding: mishap,
  conflict: mishap,
  editsCard: rarely(fc.constant(true), 50),
  replays: rarely(fc.nat(), 6),
  answers: fc.nat(),
});

test('no order of events lands a step that has not passed every check', () => {
  let commits = 0;
  const property = fc.property(fc.constantFrom('quick', 'standard', 'critical'), many(turn), (profile, turns) => {
    const world = new World({ profile });
    for (const luck of turns) {
      if (luck.editsCard) world.editCard();
      // A result or a gate that is reported twice, long after.
      const late = world.history.filter(
        ({ type, results }) =>
          type === 'run-ended' || (type === 'tried' && results.every(({ status }) => status === 'green')),
      );
      if (luck.replays !== undefined && late.length > 0) world.emit(late[luck.replays % late.length]);
      world.answer(luck.answers);
      if (world.next.type === 'commit') {
        commits += 1;
        expectProved(world, profile);
      }
      world.turn(luck);
    }
  });
  fc.assert(property, settings);
  expect(commits).toBeGreaterThan(settings.numRuns);
});

function expectProved({ attempt, passes, code, edits, green, state, records, flaked }, profile) {
  const { tree, checks, files } = attempt.candidate;
  const reviewed = profile !== 'quick' || checks.length > 0;
  const standing = passes.filter((pass) => pass.text === edits && (pass.code === code || pass.role === 'coder'));
  const provedBy = (role) => standing.filter((pass) => pass.role === role).flatMap(({ ids }) => ids);
  const judges = [...(reviewed ? ['reviewer', 'tester'] : []), ...(profile === 'critical' ? ['security'] : [])];

  expect(provedBy('coder')).toContain('S1.D1');
  expect([...provedBy('reviewer'), ...(profile === 'quick' ? provedBy('coder') : [])]).toContain('S1.J1');
  for (const { id } of checks) expect(provedBy('reviewer')).toContain(id);
  for (const command of ['own', 'project', 'slow']) expect(green).toContain(`${tree} ${command}`);
  for (const role of judges) expect(standing.map((pass) => pass.role)).toContain(role);
  expect(state.questions.filter(({ kind }) => kind !== 'offer')).toEqual([]);
  expect(attempt.findings).toEqual([]);
  if (flaked) expect(checks.map(({ why }) => why).join()).toContain('flaky');
  if (files === 0) expect(records.some(({ answer }) => answer.startsWith('accept'))).toBe(true);
}

test('whatever has gone wrong, honest workers and a user who answers bring the step to its commit', () => {
  const property = fc.property(many(turn), (turns) => {
    const world = new World();
    for (const luck of turns.slice(0, 35)) {
      world.answer(luck.answers);
      world.turn(luck);
    }
    for (let answers = 0; answers < 4 && world.play().type !== 'commit'; answers++) world.answer(0);
    expect(world.next.type).toBe('commit');
  });
  fc.assert(property, { ...settings, numRuns: settings.numRuns / 2 });
});

test('left alone, failing workers come to a question within the limits', () => {
  const property = fc.property(fc.array(turn, { minLength: 9, maxLength: 9 }), (turns) => {
    const world = new World();
    let count = 0;
    const luckOf = ({ type, commands }) => {
      const { ending, failure: _, ...luck } = turns[count++ % turns.length];
      return type === 'prepare' ? {} : { ...luck, red: commands?.includes('slow') ? 'red' : luck.red };
    };
    expect(world.play(luckOf).type).toBe('wait');
    expect(world.job.failureCount).toBeLessThanOrEqual(world.config.limits.attempts);
    expect(world.launches.length).toBeLessThanOrEqual(world.config.limits.attempts * 4 + 1);
  });
  fc.assert(property, settings);
});

test('no order of failures and answers starts a backup without a recorded yes', () => {
  const order = fc.record({
    type: fc.constant('backup'),
    role: roleName,
    use: fc.constantFrom('on', 'off', 'always', 'never'),
  });
  const outage = fc.record({
    failure: fc.option(failure, { nil: undefined }),
    verdict: rarely(fc.constant('revise'), 1),
    // Mostly silence or `retry`, so that many failures come before the first yes.
    answers: rarely(fc.constantFrom(0, 0, 0, 1, 2), 5),
    order: rarely(order, 40),
    resumes: mishap,
  });
  let backups = 0;
  const property = fc.property(many(outage), (turns) => {
    const world = new World();
    for (const luck of turns) {
      if (luck.order) world.order(luck.order);
      if (luck.resumes) world.order({ type: 'resume', anew: true });
      if (luck.answers !== undefined) world.answer(luck.answers);
      const { type, slot, role } = world.turn(luck);
      if (type !== 'launch' || slot.harness === 'claude') continue;
      backups += 1;
      expect(isAllowed(world.records, world.config.roles.get(role).title)).toBe(true);
    }
  });
  fc.assert(property, settings);
  expect(backups).toBeGreaterThan(settings.numRuns);
});

/** Reads DECISIONS.md as a person would. */
function isAllowed(records, title) {
  const yes = { step: false, switched: false, standing: false };
  for (const { title: heading, answer } of records) {
    if (answer.startsWith('backup') && answer.includes(`${title} on codex gpt`)) yes.step = true;
    if (answer.startsWith('backup-always') && heading.includes(`${title}'s model`)) yes.standing = true;
    if (heading === `${title}: backup on`) yes.switched = true;
    if (heading === `${title}: backup off`) Object.assign(yes, { switched: false, step: false });
    if (heading === `${title}: backup always`) yes.standing = true;
    if (heading === `${title}: backup never`) yes.standing = false;
  }
  return Object.values(yes).includes(true);
}
