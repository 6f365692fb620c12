import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeOf } from '../../src/policy/landing/queue.ts';
import { cardText, World } from './world.js';

const settings = { endOnFailure: true, seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 10) };
const rarely = (arbitrary, odds) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });
const ids = (count) => Array.from({ length: count }, (_, at) => `S${at + 1}`);

const independent = (count, chosen) =>
  new World(
    { profile: 'quick', lanes: count, ...chosen },
    ids(count)
      .slice(1)
      .map((id) => cardText(id, id, '**Depends on:** none\n'))
      .join('\n'),
  );

/** Plays what is due, but for the actions that `isHeld` names. Gives those that it played. */
function playAll(world, isHeld = () => false, luckOf = () => ({})) {
  const played = [];
  for (;;) {
    const action = world.actions.find((each) => each.type !== 'wait' && !isHeld(each));
    if (!action) return played;
    if (played.push(action) > 500) throw new Error(`It goes round. ${action.reason}`);
    world.turn({ lands: true, ...luckOf(action) }, action);
  }
}

/** Every step has been built, and its gates are about to run in the queue. */
function fullQueue(count, chosen) {
  const world = independent(count, chosen);
  playAll(world, ({ type }) => type === 'watch');
  playAll(world, isTrial);
  return world;
}

const isTrial = ({ type }) => type === 'trial';
const reasonOf = (world, id) => world.actions.find(({ step }) => step === id).reason;
const landed = (world) => world.landings.map(({ step }) => step);

const turn = fc.record({
  starts: fc.nat(),
  ends: rarely(fc.nat(), 1),
  red: rarely(fc.constantFrom('red', 'red', 'timeout', 'flaky'), 9),
  conflict: rarely(fc.constant(true), 15),
  meddles: rarely(fc.constant(true), 25),
  obstacle: rarely(fc.constant(true), 25),
  humanCommits: rarely(fc.constant(true), 70),
  isKilled: rarely(fc.constant(true), 40),
  order: rarely(
    fc.record({
      type: fc.constantFrom('note', 'set-status'),
      step: fc.constantFrom(...ids(5)),
      status: fc.constantFrom('parked', 'open'),
      words: fc.constant('Mind this.'),
    }),
    50,
  ),
});

test('no order of results lands a tree that was not proved, or anything of a step that left the queue', () => {
  const seen = { takenOver: 0, rechecks: 0 };
  const turns = fc.array(turn, { minLength: 130, maxLength: 130 });
  const property = fc.property(fc.constantFrom(3, 5), turns, (lanes, past) => {
    const world = fullQueue(5, { lanes });
    // Effects that have been done and not recorded. Unlike the engine, this ends no check that has become needless.
    let inHand = [];
    const isCheck = ({ mode }) => mode === 'beside';
    const mayStart = (action) =>
      action.type !== 'wait' &&
      inHand.every((other) => other.step !== action.step || (isCheck(other) && other.tree !== action.tree));

    for (const { starts, ends, humanCommits, isKilled, order, ...luck } of past) {
      if (humanCommits) world.moveBranch();
      if (order && world.plan.cards.some(({ id, status }) => id === order.step && status !== 'done'))
        world.order(order);
      if (isKilled) inHand = inHand.filter(({ type }) => type === 'land');
      world.answer(0);
      const due = world.actions.filter(mayStart);
      const action = due[starts % due.length];
      if (action?.type === 'apply') world.turn({}, action);
      else if (action) {
        const isWorker = action.type === 'watch';
        inHand.push({ ...action, event: world.perform(action, isWorker ? {} : { ...luck, lands: true }) });
      }
      const [ended] = ends !== undefined || !action ? inHand.splice((ends ?? 0) % inHand.length, 1) : [];
      if (!ended) continue;
      const before = world.contextOf(ended).attempt?.trials.queue;
      world.emit(ended.event, ended);
      if (before && ended.event.isAsStacked) seen.takenOver += 1;
      if (ended.check === 'queue' && ended.reason.includes('checked again')) seen.rechecks += 1;
    }
    for (const ended of inHand) world.emit(ended.event, ended);
    for (let rounds = 0; rounds < 9 && !world.plan.cards.every(({ status }) => status === 'done'); rounds++) {
      for (const { id, status } of world.plan.cards)
        if (status === 'parked') world.order({ type: 'set-status', step: id, status: 'open' });
      world.answer(0);
      playAll(world);
    }

    expect(landed(world).sort()).toEqual(ids(5));
    expect([...world.played]).toContain('stack');
    for (const { step, added, unproved } of world.landings) {
      expect(unproved).toEqual([]);
      expect(added.filter((change) => /^S\d/.test(change) && !change.startsWith(`${step}/`))).toEqual([]);
    }
  });
  fc.assert(property, settings);
  expect(Math.min(seen.takenOver, seen.rechecks)).toBeGreaterThan(settings.numRuns / 2);
});

test('all in the queue are checked at once, each on those ahead, and land with no second run', () => {
  const world = fullQueue(3);

  expect(world.actions.map(({ type, stacked }) => [type, stacked?.steps])).toEqual([
    ['trial', undefined],
    ['trial', ['S1']],
    ['trial', ['S1', 'S2']],
  ]);
  for (const action of world.actions.toReversed()) world.turn({}, action);
  expect(reasonOf(world, 'S3')).toBe('S3 is number 3 in the landing queue. It is green on top of S1 and S2.');
  expect(playAll(world).filter(isTrial)).toEqual([]);
  expect(landed(world)).toEqual(ids(3));
});

test('a red one is tried alone once it is the first, leaves, and those behind are checked again without it', () => {
  const world = fullQueue(4);
  for (const action of world.actions) world.turn({ red: action.step >= 'S2' && 'red' }, action);
  playAll(world, isTrial);

  expect(landed(world)).toEqual(['S1']);
  expect(world.next).toMatchObject({ step: 'S2', mode: 'clean', commands: ['own', 'project', 'slow'] });
  world.turn({ red: 'red' });
  playAll(world, ({ type }) => type === 'trial' || type === 'launch');

  expect(world.state.jobs.map(({ failureCount }) => failureCount)).toEqual([1, 0, 0]);
  expect(reasonOf(world, 'S4')).toContain(
    'on top of S3. It is checked again because S2 left the queue, since `slow` was red.',
  );
  playAll(world);
  expect(landed(world).sort()).toEqual(ids(4));
});

test('an edit to the plan has all in the queue checked again at once', () => {
  const world = fullQueue(3);
  playAll(world, ({ type }) => type === 'commit');
  world.emit({ type: 'proof-outdated' }, { step: 'S1' });
  playAll(world, isTrial);

  expect(world.actions.filter(isTrial).map(({ step }) => step)).toEqual(ids(3));
  expect(reasonOf(world, 'S3')).toContain('It is checked again because the plan or the decisions changed.');
  expect(playAll(world).filter(isTrial)).toHaveLength(3);
  expect(landed(world)).toEqual(ids(3));
});

test('a failure that a step ahead has fixed is excused no longer', () => {
  const world = fullQueue(2);
  world.state = { ...world.state, known: [{ command: 'project', tests: ['adds'] }] };
  const check = world.actions[1];
  const event = world.perform(check);
  const results = event.results.map((each) =>
    each.command === 'project' ? { ...each, status: 'known', failing: ['adds'] } : each,
  );
  world.emit({ ...event, results }, check);

  expect(
    playAll(world)
      .filter(isTrial)
      .map(({ step }) => step),
  ).toEqual(['S1', 'S2']);
});

test('an exclusive gate, and those after it, wait until the step is the first', () => {
  const world = fullQueue(2, { gates: [{ command: 'project', exclusive: true }] });

  expect(world.actions.map(({ commands }) => commands)).toEqual([['own', 'project', 'slow'], ['own']]);
});

test('the depth grows with each landing, and shrinks when a step leaves or while gates are slow', () => {
  const world = fullQueue(8, { lanes: 4 });
  const checked = () => world.actions.filter(isTrial).length;
  const finishFirst = (luck) => {
    const first = ids(8).find((id) => placeOf(world.files, id)?.number === 1);
    playAll(
      world,
      ({ step, type }) => step !== first || type === 'launch',
      () => luck,
    );
    playAll(world, ({ type }) => type === 'trial' || type === 'launch');
  };

  expect(checked()).toBe(4);
  finishFirst({});
  expect(checked()).toBe(5);
  finishFirst({ ms: 60_000 });
  expect(checked()).toBe(4);
  finishFirst({ red: 'red' });
  expect(checked()).toBe(2);
});

test('a step in the queue frees its lane, and waits for room if it comes back', () => {
  const world = independent(5, { lanes: 2 });
  const isLater = ({ step, type }) => type === 'watch' && step > 'S2';
  const played = playAll(world, ({ type }) => type === 'watch');
  expect(played.filter(({ type }) => type === 'ready-lane').map(({ lane }) => lane)).toEqual([3, 4]);

  playAll(world, (action) => isLater(action) || isTrial(action));
  expect(world.state.jobs.map(({ attempts }) => attempts[0].lane)).toEqual([1, 2, 3, 4]);
  playAll(world, isLater, ({ step, type }) => ({ red: step === 'S1' && type === 'trial' && 'red' }));

  expect(landed(world)).toEqual(['S2']);
  expect(reasonOf(world, 'S1')).toBe('S1 waits for a free lane.');
  expect(world.state.jobs.map(({ id }) => id)).toEqual(['S1', 'S3', 'S4']);
});

test.for([
  [1, ['S1']],
  [2, ['S3', 'S1']],
])('with %i lanes, %j open first', ([lanes, opened]) => {
  const cards = [
    ['S2', 'none'],
    ['S3', 'none'],
    ['S4', 'S3'],
  ];
  const world = new World({ lanes }, cards.map(([id, on]) => cardText(id, id, `**Depends on:** ${on}\n`)).join('\n'));
  playAll(world, ({ type }) => type !== 'open');

  expect(world.state.jobs.map(({ id }) => id)).toEqual(opened);
});
