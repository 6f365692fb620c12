import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../src/policy/decide.ts';
import { BACKUP, PRIMARY, World } from './world.js';

const settings = { endOnFailure: true, seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 40) };
const rarely = (arbitrary, odds = 10) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });
const mishap = rarely(fc.constant(true));

const turn = fc.record({
  pick: fc.nat(),
  verdict: rarely(fc.constantFrom('revise', 'block'), 7),
  ending: rarely(fc.constantFrom('interrupted', 'no-result'), 20),
  failure: rarely(fc.record({ class: fc.constantFrom('overload', 'login'), message: fc.constant('Down.') }), 20),
  red: rarely(fc.constant('red')),
  writes: fc.boolean(),
  noEvidence: mishap,
  weakens: mishap,
  finding: mishap,
  conflict: mishap,
  editsCard: rarely(fc.constant(true), 80),
  answers: fc.nat(),
});
const turns = fc.array(turn, { minLength: 120, maxLength: 120 });

function teamWorld(withCouncil) {
  const team = withCouncil ? [PRIMARY, BACKUP, PRIMARY] : undefined;
  const models = { main: { primary: PRIMARY, backup: BACKUP }, ux: { team }, coder: { team } };
  return new World({ profile: 'team', models, debate: ['Formats'] });
}

/** Of the runs that could end and the one that could start, any may be next. */
function playAnyOrder(world, luck) {
  if (luck.editsCard) world.editCard();
  world.answer(luck.answers);
  const actions = decide(world.files, world.now).filter(({ type }) => type !== 'wait');
  return world.turn(luck, actions[luck.pick % actions.length]);
}

test('in whatever order runs end, a commit has both judges pass its code, and no lane is shared', () => {
  let [commits, together] = [0, 0];
  const property = fc.property(fc.boolean(), turns, (withCouncil, lucks) => {
    const world = teamWorld(withCouncil);
    for (const luck of lucks) {
      const { attempt, passes, code, edits, green } = world;
      const seats = attempt?.runs.map(({ seat }) => seat ?? 0) ?? [];
      expect(new Set(seats).size).toBe(seats.length);
      together += Number(seats.length > 1);
      if (world.next.type === 'commit') {
        commits += 1;
        const standing = passes.filter((pass) => pass.text === edits && pass.code === code).map(({ role }) => role);
        expect(standing).toEqual(expect.arrayContaining(['qa', 'security']));
        expect([attempt.runs, attempt.findings]).toEqual([[], []]);
        for (const command of ['own', 'project', 'slow'])
          expect(green).toContain(`${attempt.candidate.tree} ${command}`);
      }
      playAnyOrder(world, luck);
    }
  });
  fc.assert(property, settings);
  expect(Math.min(commits, together)).toBeGreaterThan(settings.numRuns);
});

test('whatever has gone wrong in a team or a council, honest workers and a user who answers reach the commit', () => {
  const property = fc.property(fc.boolean(), turns, (withCouncil, lucks) => {
    const world = teamWorld(withCouncil);
    for (const luck of lucks.slice(0, 50)) playAnyOrder(world, luck);
    for (let answers = 0; answers < 6 && world.play().type !== 'commit'; answers++) world.answer(0);
    expect(world.next.type).toBe('commit');
  });
  fc.assert(property, settings);
});
