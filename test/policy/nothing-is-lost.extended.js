// Whatever workers, models and the user do, what was said is kept, and every wait has a way out.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { optionsOf } from '../../src/policy/questions/options.ts';
import { BACKUP, PRIMARY, World } from './world.js';

const settings = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 30), endOnFailure: true };
const rarely = (arbitrary, odds = 12) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });
const mishap = rarely(fc.constant(true));

const luck = fc.record({
  pick: fc.nat(),
  verdict: rarely(fc.constantFrom('revise', 'revise', 'block'), 7),
  failure: rarely(fc.record({ class: fc.constantFrom('overload', 'login'), message: fc.constant('Down.') }), 20),
  red: rarely(fc.constant('red'), 30),
  writes: fc.nat(3).map((number) => number > 0),
  reverts: rarely(fc.constant(true), 3),
  lands: fc.nat(5).map((number) => number > 0),
  garbled: rarely(fc.constantFrom({}, { verdict: 'pass' })),
  paid: fc.boolean(),
  sideTask: fc.boolean(),
  ...Object.fromEntries(['malformed', 'meddles', 'unfit', 'testsPass', 'finding'].map((name) => [name, mishap])),
});

const step = fc.constantFrom('S1', 'S2');
const turn = fc.record({
  luck,
  answers: rarely(fc.nat(), 1),
  order: rarely(
    fc.oneof(
      fc.record({ type: fc.constant('note'), step, words: fc.nat().map((number) => `Note ${number}`) }),
      fc.record({ type: fc.constant('errand'), kind: fc.constant('ask'), role: fc.constant('security'), step }),
      fc.record({ type: fc.constant('set-status'), step, status: fc.constantFrom('parked', 'open', 'open') }),
      fc.record({ type: fc.constant('reject'), step }),
      fc.record({ type: fc.constant('take'), step, racer: fc.constantFrom(1, 2) }),
    ),
    14,
  ),
  edit: rarely(fc.constantFrom('full stop', 'item', 'reused ID'), 45),
});

const story = fc.record({
  profile: fc.constantFrom('quick', 'standard', 'critical', 'tdd', 'workshop', 'team', 'auto'),
  lanes: fc.constantFrom(1, 2),
  hasTeam: fc.boolean(),
  race: fc.constantFrom(1, 2),
  turns: fc.array(turn, { minLength: 130, maxLength: 130 }),
});

const cardOn = (id, topic, race = 1) =>
  `## ${id} — About ${topic}\n**Depends on:** none\n**Race:** ${race}\n**Target files:** src/${id}\n**Do:**\n- [ ] Build ${topic}\n### Objective gates\n- [ ] \`own\`\n\n`;

function edit(world, kind) {
  const topic = `thing${world.hashes}`;
  const [first] = /## S1.*?(?=## S2)/s.exec(world.text);
  const edited = {
    'full stop': first.replace('\n', '.\n'),
    item: first.replace('### Objective', `- [ ] Add ${topic}\n### Objective`),
    'reused ID': cardOn('S1', topic),
  }[kind];
  if (kind === 'reused ID') world.said.push({ step: 'S1', reused: true });
  world.savePlan(world.text.replace(first, edited));
}

/** Plays any one of the actions that could be next. Gives false if there is none. */
function move(world, { pick = 0, ...luck }, luckOf = () => luck) {
  const actions = world.actions.filter(({ type }) => type !== 'wait');
  const action = actions[pick % actions.length];
  if (action) world.turn(luckOf(action), action);
  return action !== undefined;
}

function play({ profile, lanes, hasTeam, race, turns }) {
  const team = hasTeam && {
    debate: ['Formats'],
    models: { main: { primary: PRIMARY }, coder: { team: [PRIMARY, BACKUP] } },
  };
  const world = new World({ profile, lanes, ...team });
  world.savePlan(cardOn('S1', 'carts', race) + cardOn('S2', 'prices'));
  for (const { luck, order, answers, edit: kind } of turns) {
    world.now += 1;
    if (order) world.order({ words: 'Look.', ...order });
    if (order?.type === 'note') world.said.push({ step: order.step, note: order.words });
    if (kind) edit(world, kind);
    if (answers !== undefined)
      world.answer(answers, { mayLeave: answers % 4 === 0, words: answers % 3 ? undefined : `Answer ${world.now}` });
    if (!move(world, luck)) world.now += 60 * 60_000;
  }
  return world;
}

// None of these gives a step up.
const WAYS_ON = ['overrule', 'continue', 'accept', 'approve', 'widen', 'keep', 'dismiss', 'decline', 'retry'];

/** With models that answer, and a user who wants the plan done. */
function finish(world, habit = () => ({})) {
  for (let moves = 0; moves < 600; moves++) {
    if (move(world, {}, (action) => ({ lands: true, ...habit(action) }))) continue;
    const [question] = world.state.questions;
    const until = Math.min(...world.actions.flatMap((action) => action.until ?? []));
    const putAside = world.plan.cards.find(({ status }) => status === 'parked');
    if (Number.isFinite(until)) world.now = Math.max(world.now + 1, until);
    else if (question) {
      const option = WAYS_ON.find((name) => optionsOf(world.files, question).includes(name));
      world.order({ type: 'answer', id: question.id, option });
    } else if (putAside) world.order({ type: 'set-status', step: putAside.id, status: 'open' });
    else break;
  }
  return world;
}

/** For each landing, what was said of its step since its card was last replaced, or it last landed. */
const landings = ({ said }) =>
  said.flatMap((landing, at) => {
    const own = said.slice(0, at).filter(({ step }) => step === landing.step);
    return landing.landed ? { ...landing, before: own.slice(own.findLastIndex(({ reused }) => reused) + 1) } : [];
  });

test('no code that a judge objected to lands without an answer', () => {
  let answered = 0;
  const property = fc.property(story, fc.boolean(), (given, isLazy) => {
    // A Coder that answers an objection with no change, before a judge who then passes.
    let reviews = 0;
    const verdictOf = ({ run }) => (run?.role === 'reviewer' && reviews++ === 0 ? 'revise' : undefined);
    const world = finish(play(given), (action) => ({ writes: !isLazy, verdict: verdictOf(action) }));
    for (const { landed, before } of landings(world)) {
      const objections = before.filter(({ objected }) => objected === landed);
      const last = before.indexOf(objections.at(-1));
      if (last !== -1) expect(before.slice(last).some(({ overruled }) => overruled === landed)).toBe(true);
      answered += objections.length;
    }
  });
  fc.assert(property, settings);
  expect(answered).toBeGreaterThan(3);
});

test('every note reaches a builder, and does so before it reaches a judge', () => {
  let notes = 0;
  const property = fc.property(story, (given) => {
    const world = finish(play(given));
    const runs = world.launches.filter(({ kind, sitting, mends }) => kind === 'step' && !sitting && !mends);
    for (const { step, notes: onCard, before } of landings(world)) {
      for (const { note } of before.filter((each) => each.note)) expect(onCard).toContain(note);
      for (const note of onCard) {
        const roles = runs
          .filter((run) => run.step === step && run.notes.includes(note))
          .map(({ role }) => world.config.roles.get(role));
        expect(roles.find(({ writes, judges }) => judges || writes === 'targets')?.writes).toBe('targets');
        notes += 1;
      }
    }
  });
  fc.assert(property, settings);
  expect(notes).toBeGreaterThan(settings.numRuns);
});

test('every state moves, or has a question with an option that moves it', () => {
  const habits = {
    honest: () => ({}),
    'no test fails': () => ({ testsPass: true }),
    'a judge never agrees': ({ run }) => ({ verdict: ['reviewer', 'qa'].includes(run?.role) ? 'revise' : 'pass' }),
  };
  const property = fc.property(story, fc.constantFrom(...Object.keys(habits)), (given, habit) => {
    const { plan, state, next } = finish(play(given), habits[habit]);
    const left = [...state.jobs, ...state.errands, ...plan.cards.filter(({ status }) => status === 'open')];
    expect(
      left.map(({ id }) => id),
      `${habit}: ${next?.reason} ${state.questions[0]?.text}`,
    ).toEqual([]);
  });
  fc.assert(property, settings);
});
