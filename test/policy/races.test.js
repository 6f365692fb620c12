import fc from 'fast-check';
import { expect, test } from 'vitest';
import { earlierAttempts } from '../../src/assignment/history.ts';
import { racePart } from '../../src/assignment/race.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { shouldStop } from '../../src/policy/decide.ts';
import { BACKUP, cardText, PRIMARY, World } from './world.js';

const TEAM = [PRIMARY, { harness: 'gemini', model: 'pro' }, { harness: 'opencode', model: 'x/y' }];
const WITH_TEAM = { models: { main: { primary: PRIMARY, backup: BACKUP }, coder: { team: TEAM } } };
const LOGIN = { class: 'login', message: 'Down.' };

function raceWorld(settings = {}, others = '') {
  const world = new World(settings);
  world.savePlan(`${cardText('S1', 'Race', '**Race:** 3\n')}\n${others}`);
  return world;
}

/** `lucks` has, by racer, the luck of each type of action. */
function play(world, lucks = {}, isFar = () => false) {
  for (let turns = 0; turns < 300; turns++) {
    const action = world.actions.find(({ type }) => type === 'launch') ?? world.next;
    if (isFar() || action.type === 'commit' || (action.type === 'wait' && world.state.questions.length > 0))
      return action;
    world.turn(lucks[world.contextOf(action).attempt?.racer?.number]?.[action.type], action);
  }
  throw new Error(`The race never came to rest. ${world.next.reason}`);
}

const rolesOf = ({ launches }) => launches.map(({ role }) => role).join(' ');
const allAtWork = (world) => () => world.job?.attempts.filter(({ runs }) => runs.length > 0).length === 3;
const RED = { trial: { red: 'red' } };

test.for([
  ['3', 3],
  ['**two**', 2],
  ['7 builders (it is hard)', 7],
  ['1', undefined],
  ['none', undefined],
])('the Race "%s" is read', ([value, race]) => {
  const { cards, warnings } = parsePlan(cardText('S1', 'A', `**Race:** ${value}\n`), 'STEPS.md');
  expect([cards[0].race, warnings]).toEqual([race, []]);
  expect(cards[0].digest).toBe(parsePlan(cardText('S1', 'A'), 'STEPS.md').cards[0].digest);
});

test.for(['8', '0', '-2', '2.5', '2-3', '1e9', 'yes', 'two writers may collide'])(
  'the Race "%s" holds its card',
  (value) => {
    const world = new World();
    world.savePlan(cardText('S1', 'A', `**Race:** ${value}\n`));
    world.turn();
    expect(world.state.questions[0].text).toContain(
      `The race "${value}" is not read. Write a number of builders from 2 to 7`,
    );
    expect(world.actions).toEqual([]);
  },
);

test("racers work at once on the team's slots, and take one step's place", () => {
  const world = raceWorld({ ...WITH_TEAM, lanes: 2 }, cardText('S2', 'Other', '**Depends on:** none\n'));
  play(world, {}, allAtWork(world));
  expect(world.job.attempts.map(({ runs }) => runs[0].slot)).toEqual(TEAM);
  world.turn(
    {},
    world.actions.find(({ step }) => step === 'S2'),
  );
  expect(world.state.jobs.map(({ attempts }) => attempts.map(({ lane }) => lane))).toEqual([[1, 3, 4], [2]]);
});

test.for([
  ['it alone is green', { 1: RED, 3: RED }],
  ['it alone is green', { 1: { watch: { writes: false } }, 3: { watch: { verdict: 'block' } } }],
  ['it alone is green', { 1: { watch: { flawed: true } }, 3: { watch: { ending: 'no-result' } } }],
  [
    "it alone passes all the others' tests",
    { 1: { 'cross-test': { failsTestsOf: [3] } }, 2: { 'cross-test': { codeLines: 90 } }, 3: RED },
  ],
  [
    'the others may have weakened a check',
    { 1: { watch: { weakens: true } }, 2: { 'cross-test': { codeLines: 90 } }, 3: RED },
  ],
  ['its change to the code is the smallest, 1 line against 4', { 1: { 'cross-test': { codeLines: 4 } }, 3: RED }],
])('racer 2 alone is judged, with no attempt counted, since %s', ([why, lucks]) => {
  const world = raceWorld({ limits: { attempts: 1 } });
  expect(play(world, lucks).type).toBe('commit');
  expect(world.job.race.winner).toEqual({ racer: 2, as: 'green', why });
  expect(rolesOf(world)).toMatch(/^(coder )+reviewer tester$/);
  expect([world.job.failureCount, world.state.questions, world.job.attempts.length]).toEqual([0, [], 1]);
});

test("a racer hears of no other's failure, until none is green and it goes on alone on its own model", () => {
  const world = raceWorld(WITH_TEAM);
  const toldTo = (attempt) => {
    const context = world.contextOf({ step: 'S1', attempt });
    return [earlierAttempts, racePart].map((part) => part(context, context.roles.get('coder'))).join('');
  };
  const lucks = { 1: { watch: { ending: 'no-result', writes: false } }, 2: RED, 3: { watch: { writes: false } } };
  play(world, lucks, () => world.attempt?.racer?.facts.length > 0);
  expect([1, 2].map((attempt) => toldTo(attempt).includes('Silence'))).toEqual([true, false]);

  expect(play(world, lucks).type).toBe('commit');
  expect(world.job.race.winner).toMatchObject({ racer: 2, as: 'best' });
  expect(toldTo(2)).toMatch(/Racer 1: it gave no valid result.*Racer 3: Said\. → it changed nothing/s);
  expect(world.launches.findLast(({ role }) => role === 'coder')).toMatchObject({ slot: TEAM[1], racer: undefined });
});

test('when all are blocked, the user is asked once', () => {
  const world = raceWorld();
  const blocked = { watch: { verdict: 'block' } };
  play(world, { 1: blocked, 2: blocked, 3: blocked });
  expect(world.state.questions.map(({ kind }) => kind)).toEqual(['blocked']);
});

test("a racer's failed model holds no other, and the race is decided without it only if another is green", () => {
  const down = { watch: { failure: LOGIN, writes: false } };
  const won = raceWorld(WITH_TEAM);
  expect(play(won, { 1: down, 3: RED }).type).toBe('commit');
  expect([won.job.race.racers[0].racer.shortfall, won.state.questions]).toEqual(['its model failed', []]);

  const held = raceWorld(WITH_TEAM);
  play(held, { 1: RED, 2: down, 3: RED });
  expect(held.launches.map(({ slot }) => slot)).toEqual(TEAM);
  held.order({ type: 'answer', id: 'Q1', option: 'backup' });
  expect(play(held).type).toBe('commit');
  expect(held.launches[3]).toMatchObject({ racer: 2, slot: BACKUP });
});

test('racers on one failed account ask one question', () => {
  const world = raceWorld();
  const down = { watch: { failure: LOGIN, writes: false } };
  play(world, { 1: down, 2: down, 3: down });
  expect(world.state.questions.map(({ kind }) => kind)).toEqual(['model-failure']);
});

test('racers wait for room on their harness, and spend from one budget', () => {
  const world = raceWorld({ concurrency: { claude: 2 }, budgets: { step: { cost: 1 } } });
  play(world, {}, () => world.launches.length === 2);
  expect(world.actions.map(({ type }) => type)).toEqual(['watch', 'watch', 'wait']);
  const stopsAt = (cost) => {
    const live = new Map(world.launches.map(({ id }) => [id, { cost, time: 1 }]));
    return shouldStop(world.files, { step: 'S1', attempt: 1 }, world.launches[0].id, live, world.now);
  };
  expect([stopsAt(0.4), stopsAt(0.6)]).toEqual([false, true]);
});

test.for([
  ['tdd', 'test-writer coder coder coder reviewer tester'],
  ['workshop', 'planner coder coder coder reviewer author'],
  ['team', 'ux test-writer coder coder coder qa security'],
  ['quick', 'coder coder coder'],
])('under %s only the builder races', ([profile, roles]) => {
  const world = raceWorld({ profile });
  expect(play(world).type).toBe('commit');
  expect(rolesOf(world)).toBe(roles);
});

test('nothing races unasked, and the limit question offers a race', () => {
  const world = new World({ limits: { attempts: 1 } });
  play(world, { undefined: RED });
  expect(rolesOf(world)).toBe('coder');
  world.order({ type: 'answer', id: 'Q1', option: 'race' });
  expect(play(world).type).toBe('commit');
  expect(rolesOf(world)).toBe('coder coder coder coder reviewer tester');
});

test('a race that is parked goes on with the work of each racer', () => {
  const world = raceWorld();
  play(
    world,
    {},
    () => world.job?.attempts.length === 3 && world.job.attempts.every(({ handoffs }) => handoffs.length > 0),
  );
  world.order({ type: 'set-status', step: 'S1', status: 'parked' });
  while (world.job) world.turn();
  world.order({ type: 'set-status', step: 'S1', status: 'open' });
  expect(play(world, { 1: RED, 2: RED }).type).toBe('commit');
  expect([world.job.race.winner.racer, rolesOf(world)]).toEqual([3, 'coder coder coder reviewer tester']);
});

const settings = { endOnFailure: true, seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 20) };
const rarely = (arbitrary, odds = 12) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });
const mishap = rarely(fc.constant(true));

const turn = fc.record({
  pick: fc.nat(),
  verdict: rarely(fc.constantFrom('revise', 'revise', 'block'), 6),
  ending: rarely(fc.constantFrom('interrupted', 'no-result'), 20),
  failure: rarely(fc.record({ class: fc.constantFrom('overload', 'login'), message: fc.constant('Down.') })),
  red: rarely(fc.constantFrom('red', 'unusable'), 8),
  writes: fc.nat(4).map((number) => number > 0),
  failsTestsOf: fc.subarray([1, 2, 3]),
  ...Object.fromEntries(
    ['noEvidence', 'weakens', 'strays', 'flawed', 'reverts', 'conflict'].map((name) => [name, mishap]),
  ),
  answers: rarely(fc.nat(), 1),
  order: rarely(
    fc.oneof(
      fc.record({ type: fc.constant('take'), racer: fc.constantFrom(1, 2, 3) }),
      fc.record({ type: fc.constant('set-status'), status: fc.constantFrom('parked', 'open', 'open') }),
      fc.record({ type: fc.constantFrom('note', 'stop'), words: fc.constant('Mind.') }),
    ),
  ),
});

test('whoever wins or is taken, its own code is proved and judged, no lane is shared, and the step gets there', () => {
  const seen = new Set();
  const property = fc.property(fc.boolean(), fc.array(turn, { minLength: 80, maxLength: 80 }), (hasTeam, turns) => {
    const world = raceWorld(hasTeam ? WITH_TEAM : {});
    function move({ pick = 0, ...luck }) {
      const actions = world.actions.filter(({ type }) => type !== 'wait');
      const action = actions[pick % actions.length];
      const attempts = world.job?.attempts ?? [];
      const lanes = attempts.flatMap(({ lane }) => lane ?? []);
      expect(new Set(lanes).size).toBe(lanes.length);
      if (action?.type === 'launch' && action.role !== 'coder') expect(attempts).toHaveLength(1);
      if (action?.type === 'commit') expectProved(world, seen);
      if (action) world.turn(luck, action);
      else world.now += 60 * 60_000;
      return action;
    }
    for (const { order, answers, ...luck } of turns) {
      if (order) world.order({ step: 'S1', ...order });
      if (answers !== undefined) world.answer(answers);
      move(luck);
    }
    world.order({ type: 'set-status', step: 'S1', status: 'open' });
    for (let moves = 0; moves < 200 && world.card.status !== 'done'; moves++)
      if (!move({ lands: true })) world.answer(0);
    expect(world.card.status, world.next?.reason).toBe('done');
  });
  fc.assert(property, settings);
  expect([...seen].sort()).toEqual(['best', 'green', 'taken']);
});

function expectProved(world, seen) {
  const { job, attempt, green, said } = world;
  const { tree } = attempt.candidate;
  const code = world.codeOf(tree);
  expect(job.attempts).toHaveLength(1);
  for (const command of ['own', 'project', 'slow']) expect(green).toContain(`${tree} ${command}`);
  for (const role of ['reviewer', 'tester']) expect(said).toContainEqual({ step: 'S1', role, passed: code });
  expect(said.filter(({ objected }) => objected === code)).toEqual([]);
  seen.add(job.race.winner.as);
}
