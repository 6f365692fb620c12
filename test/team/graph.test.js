import fc from 'fast-check';
import { expect, test } from 'vitest';
import { roleEdges } from '../../src/config/roles/relations.ts';
import { loadRoles } from '../../src/config/roles/roles.ts';
import { canBeStage } from '../../src/config/roles/traits.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { nameIn } from '../../src/policy/context.ts';
import { labelIn } from '../../src/policy/council/members.ts';
import { stepJob } from '../../src/policy/jobs/step.ts';
import { admit, kindsOf } from '../../src/policy/routing/admit.ts';
import { arrange } from '../../src/policy/routing/arrange.ts';
import { describeStages } from '../../src/policy/routing/describe.ts';
import { learnFromLanding, rankFor } from '../../src/policy/routing/learning.ts';
import { profileOf } from '../../src/policy/stages/profile.ts';
import { newJob } from '../../src/policy/state/job.ts';
import { emptyState } from '../../src/policy/state/state.ts';
import { folderWith } from '../memory/support.js';
import { World } from '../policy/world.js';
import { filesOf, ROLES } from './roles.js';

const { config: shipped, card } = new World();
const none = (offered) => offered.map((role) => ({ role, worthIt: false, why: '' }));
const all = (offered) => offered.map((role) => ({ role, worthIt: true, why: '' }));

function smallGraph() {
  const roles = [...loadRoles(folderWith(filesOf('roles')))].filter(([name]) => name in ROLES);
  return { ...shipped, roles: new Map(roles) };
}

const rolesOf = (config, kind, named, rank = none) =>
  arrange(config, admit(config, card, kind, named, rank)).map(({ role }) => role);

test('what triage may not have is refused with its reason', () => {
  const { reasons } = admit(smallGraph(), card, 'gadget', ['maker', 'wizard', 'rival', 'sniffer'], none);
  expect(Object.fromEntries(reasons.map(({ role, admitted, why }) => [role, admitted || why]))).toMatchObject({
    wizard: 'there is no such role',
    rival: 'it is no entry for gadget tasks, and no role here calls for it',
    sniffer: true,
  });
  expect(rolesOf(smallGraph(), 'widget', ['maker', 'rival'])).not.toContain('rival');
});

test('a supporter goes before the builder, and a step with no builder named gets one of its kind', () => {
  expect(rolesOf(smallGraph(), 'gadget', ['scout'])).toEqual(['scout', 'maker', 'gauge', 'warden']);
});

const withRoles = (roles) => {
  const files = Object.entries(roles).map(([name, settings]) => [
    `roles/${name}.md`,
    `---\n${settings}\n---\nDo it.\n`,
  ]);
  const loaded = loadRoles(folderWith({ ...filesOf('roles'), ...Object.fromEntries(files) }));
  return { ...shipped, roles: new Map([...loaded].filter(([name]) => name in ROLES || name in roles)) };
};

test.each([
  'relations: { evaluates: { maker: blocking }, augments: [gauge] }',
  'relations: { evaluates: { maker: blocking } }\nneedsTargets: true',
])('a blocking evaluator with "%s" still judges', (settings) => {
  const config = withRoles({ warden: `writes: nothing\n${settings}` });
  const stages = arrange(config, admit(config, { ...card, targets: [] }, 'gadget', ['maker'], none));
  expect(stages.map(({ role }) => role)).toContain('warden');
});

test('a role cannot judge in a form of result that sends nothing back', () => {
  expect(() => withRoles({ warden: 'writes: nothing\njudges: true\noutput: report' })).toThrow('cannot send work back');
});

test('a builder does not join an earlier role that complements it ahead of the brief that constrains it', () => {
  const config = withRoles({ scout: 'writes: scratch\noutput: report\nrelations: { complements: [maker] }' });
  expect(rolesOf(config, 'widget', ['maker', 'scout', 'lawgiver']).slice(0, 3)).toEqual(['scout', 'lawgiver', 'maker']);
});

test("a judge does not come to run beside the builder when a card's role leaves its group", () => {
  const stages = [{ role: 'coder', repairs: true }, { role: 'tester' }, { role: 'reviewer', beside: true }];
  const config = { ...shipped, profiles: new Map([['standard', stages]]) };
  const profile = profileOf(config, { ...card, role: { name: 'tester' } });
  expect(describeStages(config, profile.stages)).toBe('Tester → Reviewer');
});

test.each([
  ['the Test Writer', 'test-writer'],
  ['`Writer`.', 'writer'],
  ['Bug fix', 'bug'],
  ['bug or writer', 'bug or writer'],
  ['debugger', 'debugger'],
])('a model that says %j means %j', (said, name) => {
  expect(nameIn(said, ['bug', 'writer', 'test-writer'])).toBe(name);
});

test("a draft's letter is read from the words around it, and an article is none", () => {
  const said = ['b', '**Draft B**', 'B, as it is simplest', 'draft b is best', 'A mix of both', 'Both'];
  expect(said.map(labelIn)).toEqual(['B', 'B', 'B', 'B', '', '']);
});

test('a gate that is no command brings in a role that can run the product', () => {
  const [unrunnable] = parsePlan('## S1 — Deploy\n### Objective gates\n- [ ] The site answers.\n', 'STEPS.md').cards;
  const { reasons } = admit(shipped, unrunnable, 'infrastructure', [], none);
  expect(reasons).toContainEqual(expect.objectContaining({ role: 'tester', admitted: true }));
});

test('whatever triage says, a step has one builder and every blocking evaluator after the work that it judges', () => {
  const [names, edges] = [[...shipped.roles.keys(), 'wizard'], roleEdges(shipped.roles)];
  const answers = [
    fc.constantFrom(...kindsOf(shipped)),
    fc.shuffledSubarray(names, { maxLength: 6 }),
    fc.constantFrom(none, all),
  ];
  const property = fc.property(...answers, (kind, named, rank) => {
    const roles = rolesOf(shipped, kind, named, rank);
    expect(roles.filter((role) => shipped.roles.get(role).writes === 'targets')).toHaveLength(1);
    expect(roles.every((role) => canBeStage(shipped.roles.get(role)))).toBe(true);
    for (const { from, type, to, blocking } of edges)
      if (type === 'evaluates' && blocking && roles.includes(to))
        expect(roles.indexOf(from)).toBeGreaterThan(roles.indexOf(to));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

/** Steps of two kinds. The Sniffer catches a fault in half of the widgets and in hardly any gadget; the Nitpicker in neither. */
function simulate(config, seed, choose) {
  const CATCHES = { sniffer: { widget: 0.5, gadget: 0.02 }, nitpicker: { widget: 0.02, gadget: 0.02 } };
  const luck = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed, numRuns: 1200 }).map((n) => n / 1000);
  const [state, totals] = [emptyState(), { caught: 0, cost: 0, called: { widget: 0, gadget: 0 } }];
  const [tree, earlier] = ['a', 'b'].map((digit) => digit.repeat(40));
  for (let step = 0; step < 400; step++) {
    const kind = step % 2 ? 'widget' : 'gadget';
    const job = newJob(stepJob, {
      id: `S${step}`,
      openedAt: 0,
      branch: 'main',
      attempts: [{ base: tree, candidate: { tree } }],
    });
    const work = { state, config: { ...config, seed: String(seed) }, job };
    const offered = Object.keys(CATCHES).map((name) => config.roles.get(name));
    const reasons = (choose ?? rankFor(work, kind))(offered).map(({ role, worthIt }) => ({
      role: role.name,
      admitted: worthIt,
      optional: true,
    }));
    const caught = Object.keys(CATCHES).filter((role, at) => luck[3 * step + at] < CATCHES[role][kind]);
    job.route = { kind, reasons };
    job.efforts = reasons
      .filter(({ admitted }) => admitted)
      .map(({ role }) => ({ role, spent: { cost: 1 }, objected: caught.includes(role) ? [earlier] : [] }));
    // Three runs are never optional, and their judges catch a fault in three steps of ten.
    job.spent = { cost: 3 + job.efforts.length };
    totals.caught += job.efforts.filter(({ objected }) => objected.length).length + Number(luck[3 * step + 2] < 0.3);
    totals.cost += job.spent.cost;
    if (step >= 200 && job.efforts.some(({ role }) => role === 'sniffer')) totals.called[kind] += 1;
    learnFromLanding(work, job);
  }
  return { ...totals, perCost: totals.caught / totals.cost, state };
}

test.each([1, 2, 3])(
  'in a simulation with seed %i, learning beats always and never calling the useful role',
  (seed) => {
    const config = smallGraph();
    const onlySniffer = (offered) => offered.map((role) => ({ role, worthIt: role.name === 'sniffer' }));
    const [learned, always, never] = [undefined, onlySniffer, none].map((choose) => simulate(config, seed, choose));
    if (process.env.FIGURES)
      console.log(
        [learned, always, never].map(({ perCost }) => perCost.toFixed(3)),
        learned.called,
      );
    expect(learned.perCost).toBeGreaterThan(Math.max(always.perCost, never.perCost));
    expect(learned.called.widget).toBeGreaterThan(90);
    expect(learned.called.gadget).toBeLessThan(10);
    for (const { good, bad } of learned.state.learning.lessons) expect(good + bad).toBeLessThanOrEqual(60);
    expect(simulate(config, seed).state).toEqual(learned.state);
  },
);
