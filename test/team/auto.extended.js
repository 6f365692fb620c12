import { expect, test } from 'vitest';
import { assignmentOf, kindsOf, reporting } from '../errands/support.js';
import { card, makeProject } from '../support/project.js';
import { filesOf } from './roles.js';

const triaged = (kind, ...roles) => ({ result: { kind, roles } });
const auto = (script, config, cards = [card('S1', { fields: { Profile: 'auto' } })]) =>
  makeProject({
    cards,
    config: { learning: false, ...config },
    files: filesOf('.pitwall/roles'),
    script: { maker: { write: { 'src/a': 'a' } }, ...script },
  });

test('triage names the entries, the graph adds to them, and each relation has its effect', async () => {
  const project = auto({
    triage: triaged('Widget', 'maker', 'lawgiver', 'thrift', 'nitpicker', 'scout'),
    lawgiver: { result: { report: 'Keep it round.', requirements: ['It is round'] } },
    maker: [{ result: { verdict: 'block', question: 'Round or square?' } }, { write: { 'src/a': 'a' } }],
    nitpicker: { result: { verdict: 'revise', findings: [{ problem: 'A nit' }] } },
  });
  const ran = await project.pitwall('run');
  expect([ran.exitCode, ran.stdout]).toEqual([0, expect.stringContaining('"widget", S1 goes Lawgiver → Maker')]);
  expect(project.roles.slice(0, 5)).toEqual(['triage', 'lawgiver', 'maker', 'lawgiver', 'maker']);
  expect(project.roles.slice(5).toSorted()).toEqual(['gauge', 'nitpicker', 'reviewer', 'warden']);
  expect(assignmentOf(project, 'maker')).toMatch(/Waste no byte.*Keep it round.*S1.R1: It is round/s);
  expect(project.calls.flatMap(({ ids }) => ids)).toContain('S1.R1');
  expect(project.read('.pitwall/DECISIONS.md')).toContain('A nit');
  const { stdout } = await project.pitwall('why', 'S1');
  expect(stdout).toMatch(/Profile: auto \(Lawgiver → Maker with Thrift → .*Gauge ∥ Warden.* → Nitpicker, advising\)/);
  expect(stdout).toMatch(/In: Warden, as warden evaluates maker.*Out: Scout, as triage may name 4 roles/s);
});

test('a blocking evaluator cannot be left out, and holds the step', async () => {
  const project = auto(
    { triage: triaged('widget', 'maker'), warden: { result: { verdict: 'revise', findings: [{ problem: 'No' }] } } },
    { limits: { attempts: 1 } },
  );
  await project.pitwall('run');
  expect([kindsOf(project), project.landed()]).toEqual([['limit'], []]);
});

test('a kind of task that there is not goes back once, and is then a question', async () => {
  const project = auto({ triage: triaged('sorcery') });
  expect((await project.pitwall('run')).stdout).toMatch(/"sorcery" is no kind of task. They are .*widget/);
  expect(project.roles).toEqual(['triage', 'triage']);
});

test('a caught fault and a rejection are counted in STATE.yaml, and `why` shows the draw', async () => {
  const script = {
    triage: triaged('gadget', 'maker'),
    maker: [{ write: { 'src/a': 'a' } }, { write: { 'src/a': 'b' } }],
    sniffer: [{ result: { verdict: 'revise', findings: [{ problem: 'It smells' }] } }, {}],
    scout: reporting('All clear.'),
  };
  const project = auto(script, { learning: true });
  project.write({
    '.pitwall/STATE.yaml': 'version: 1\nlearning: { lessons: [{ kind: gadget, role: sniffer, good: 40 }] }\n',
  });
  const lesson = () => project.state.learning.lessons.find(({ role }) => role === 'sniffer');
  expect((await project.pitwall('run')).exitCode).toBe(0);
  expect(lesson()).toMatchObject({ good: 41, share: expect.any(Number) });
  expect((await project.pitwall('why', 'S1')).stdout).toMatch(
    /In: Sniffer, as maker may trigger sniffer; on gadget tasks it has 40 for and 0 against, so a \d+% chance/,
  );
  await project.pitwall('reject', 'S1', 'It still smells');
  expect(lesson()).toMatchObject({ good: 41, bad: 2 });
});

test('with learning off, no optional role is called and nothing is counted', async () => {
  const project = auto({ triage: triaged('gadget', 'maker') });
  await project.pitwall('run');
  expect(project.roles.toSorted()).toEqual(['gauge', 'maker', 'reviewer', 'triage', 'warden']);
  expect(project.state.learning).toBeUndefined();
});
