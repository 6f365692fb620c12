import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EFFECTS } from '../../src/engine/effects/perform.ts';
import { statusOf } from '../../src/policy/status.ts';
import { PLAYERS } from './players.js';
import { BACKUP, cardText, PRIMARY, World } from './world.js';

const settings = { endOnFailure: true, seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 60) };
const rarely = (arbitrary, odds = 12) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });
const mishap = rarely(fc.constant(true));

// Only the user interrupts a run or moves the branch, so neither is among them.
const luck = fc.record({
  pick: fc.nat(),
  verdict: rarely(fc.constantFrom('revise', 'block'), 7),
  ending: rarely(fc.constant('no-result'), 25),
  failure: rarely(
    fc.record({ class: fc.constantFrom('overload', 'login', 'crash'), message: fc.constant('Down.') }),
    25,
  ),
  red: rarely(fc.constantFrom('red', 'timeout', 'unusable', 'flaky')),
  writes: fc.nat(9).map((number) => number > 0),
  lands: fc.constant(true),
  risky: fc.boolean(),
  tested: fc.boolean(),
  sideTask: fc.boolean(),
  ...Object.fromEntries(
    'noEvidence meddles weakens strays finding conflict flawed testsPass hollow survives obstacle asks unfit'
      .split(' ')
      .map((name) => [name, mishap]),
  ),
});

const step = fc.constantFrom('S1', 'S2', 'S3');
const order = fc.oneof(
  fc.record({
    type: fc.constant('errand'),
    kind: fc.constantFrom('plan', 'release', 'debate'),
    words: fc.constant('v1'),
  }),
  fc.record({
    type: fc.constant('errand'),
    kind: fc.constant('ask'),
    role: fc.constantFrom('main', 'security'),
    words: fc.constant('Why?'),
  }),
  fc.record({ type: fc.constant('set-status'), step, status: fc.constantFrom('skipped', 'parked', 'open') }),
  fc.record({ type: fc.constantFrom('stop', 'note', 'reject'), step, words: fc.constant('No.') }),
  fc.record({ type: fc.constant('take'), step, racer: fc.constantFrom(1, 2, 3) }),
  fc.constant({ type: 'resume', anew: true }),
);
const turn = fc.record({
  luck,
  order: rarely(order, 20),
  answers: rarely(fc.nat(), 1),
  changesGates: rarely(fc.constant(true), 60),
  editsCard: rarely(fc.constant(true), 90),
});

const project = fc.record({
  profile: fc.constantFrom('quick', 'standard', 'critical', 'tdd', 'workshop', 'team', 'auto'),
  lanes: fc.constantFrom(1, 2),
  hasTeams: fc.boolean(),
  race: fc.constantFrom(1, 1, 3),
});

function worldOf({ hasTeams, race, ...chosen }) {
  const team = [PRIMARY, BACKUP];
  const teams = hasTeams && { debate: ['Formats'], models: { main: { primary: PRIMARY, team }, coder: { team } } };
  const report = '## S3 — Look\n**Depends on:** none\n**Role:** researcher\n**Do:**\n- [ ] a\n';
  return new World(
    { ...chosen, ...teams },
    `${cardText('S2', 'Other', `**Depends on:** none\n**Race:** ${race}\n`)}\n${report}`,
  );
}

/** Plays any one of the actions that could be next. Gives false if there is none. */
function move(world, { pick, ...luck }) {
  const actions = world.actions.filter(({ type }) => type !== 'wait');
  if (actions.length > 0) world.turn(luck, actions[pick % actions.length]);
  return actions.length > 0;
}

test('the simulator has a player for each effect of the engine', () => {
  expect(Object.keys(PLAYERS).sort()).toEqual(Object.keys(EFFECTS).sort());
});

test('whatever has happened, and whatever workers and gates go on doing, the engine comes to rest and can say why', () => {
  const played = new Set();
  const past = fc.array(turn, { minLength: 120, maxLength: 120 });
  const property = fc.property(
    project,
    past,
    fc.array(luck, { minLength: 1, maxLength: 3 }),
    (chosen, turns, habits) => {
      const world = worldOf(chosen);
      for (const { luck, order, answers, changesGates, editsCard } of turns) {
        if (order) world.order(order);
        if (editsCard) world.savePlan(world.text.replace('Edit', 'Edit it'));
        if (changesGates) world.write({ settings: { gates: ['project', 'other'] } });
        if (answers !== undefined) world.answer(answers, { mayLeave: answers % 5 === 0, words: 'So.' });
        if (!move(world, luck)) world.now += 60 * 60_000;
      }
      let moves = 0;
      while (moves < 1000 && move(world, habits[moves % habits.length])) moves += 1;
      expect(moves, world.next?.reason).toBeLessThan(1000);

      const { state, questions, steps } = statusOf(world.files, { engineUp: false, now: world.now });
      const isWaitingForTime = world.actions.some(({ until }) => until);
      const isParked = steps.some(({ status }) => status === 'parked');
      expect(state === 'done' || questions.length > 0 || isWaitingForTime || isParked).toBe(true);
      for (const type of world.played) played.add(type);
    },
  );
  fc.assert(property, settings);
  // These need a wider plan, which queue.test.js brings to rest.
  played.add('stack').add('ready-lane');
  expect([...played].sort()).toEqual(Object.keys(EFFECTS).sort());
});
