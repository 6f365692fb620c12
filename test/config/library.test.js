import { expect, test } from 'vitest';
import { loadProfiles } from '../../src/config/roles/profiles.ts';
import { roleEdges, WORDS } from '../../src/config/roles/relations.ts';
import { loadRoles } from '../../src/config/roles/roles.ts';
import { canBeStage, leavesWork, mayRunTogether } from '../../src/config/roles/traits.ts';
import { admit } from '../../src/policy/routing/admit.ts';

const byName = loadRoles('/nowhere');
const roles = [...byName.values()];
const edges = roleEdges(byName);
const kinds = [...new Set(roles.flatMap((role) => role.kinds))];
const names = (some) => some.map(({ name }) => name);
const isBuilder = ({ writes }) => writes === 'targets';

test('at least 38 roles can be a stage, and every role says when to use it and what it must prove', () => {
  expect(roles.filter(canBeStage).length).toBeGreaterThanOrEqual(38);
  expect(names(roles.filter(({ version, when, mustProve }) => !(version >= 1 && when && mustProve)))).toEqual([]);
  expect(names(roles.filter(({ when, contract }) => when.length > 100 || contract.length > 1100))).toEqual([]);
});

test('each kind of task gets a builder of its own, and the router can reach every stage role from some kind', () => {
  const config = { roles: byName, profiles: loadProfiles('/nowhere', byName) };
  const route = (kind, entries, wanted) => {
    const rank = (offered) => offered.map((role) => ({ role, worthIt: role === wanted, why: '' }));
    return admit(config, { items: [], targets: ['src'] }, kind, entries, rank);
  };
  const usual = kinds.map((kind) => [kind, route(kind, []).builder]);
  expect(usual.filter(([kind, builder]) => !byName.get(builder).kinds.includes(kind))).toEqual([]);
  expect(Object.fromEntries(usual)).toMatchObject({ feature: 'coder', ui: 'frontend' });

  // Triage names only the builder here, so each of the others must be offered by a relation.
  const isReached = (role) =>
    roles.some(
      (builder) =>
        isBuilder(builder) && builder.kinds.some((kind) => route(kind, [builder.name], role).roles.includes(role)),
    );
  expect(names(roles.filter((role) => canBeStage(role) && !isReached(role)))).toEqual([]);
});

test('all seven types of relation are used, and both kinds of evaluation', () => {
  expect(new Set(edges.map(({ type }) => type))).toEqual(new Set(Object.keys(WORDS)));
  expect(Object.keys(WORDS)).toHaveLength(7);
  expect(new Set(edges.filter(({ type }) => type === 'evaluates').map(({ blocking }) => blocking)).size).toBe(2);
});

test('every role that writes has a blocking evaluator, and no builder costs more than three runs', () => {
  const evaluators = ({ name }) =>
    edges.filter((edge) => edge.type === 'evaluates' && edge.blocking && edge.to === name);
  const triggered = ({ name }) => edges.filter(({ type, from }) => type === 'triggers' && from === name);
  expect(names(roles.filter((role) => leavesWork(role) && evaluators(role).length === 0))).toEqual([]);
  expect(names(roles.filter((role) => evaluators(role).length + triggered(role).length > 2))).toEqual([]);
});

test('roles that complement each other may run side by side', () => {
  const pairs = edges.filter(({ type }) => type === 'complements');
  expect(pairs.filter(({ from, to }) => !mayRunTogether([byName.get(from), byName.get(to)]))).toEqual([]);
});

test('no two contracts share more than a fifth of their three-word phrases', () => {
  const phrases = roles.map(({ name, contract }) => {
    const words = contract.toLowerCase().match(/[a-z]+/g);
    return { name, own: new Set(words.slice(2).map((_, at) => words.slice(at, at + 3).join(' '))) };
  });
  const alike = phrases.flatMap((one) =>
    phrases
      .filter((other) => other !== one && [...one.own].filter((each) => other.own.has(each)).length > one.own.size / 5)
      .map((other) => `${one.name} and ${other.name}`),
  );
  expect(alike).toEqual([]);
});
