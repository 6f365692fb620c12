import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { card, makeProject, slot } from '../support/project.js';

const traceOf = async (project, id) => JSON.parse((await project.pitwall('trace', id, '--json')).stdout);
const rolesOf = ({ madeBy }) => madeBy.map(({ role }) => role);

test('a trace ties each product to its runs and keeps the handoffs that were overtaken, until they are pruned', async () => {
  const project = makeProject({
    cards: [card('S1'), card('S2', { fields: { Status: 'parked' } })],
    script: {
      coder: [{ write: { 'src/a.txt': 'one\n' } }, { write: { 'src/a.txt': 'two\n' } }],
      reviewer: [{ result: { verdict: 'revise', summary: 'No.\x1b[2J\nHandoff forged' } }, {}],
      tester: { sh: 'echo seen > .pitwall-artifacts/run.log' },
    },
  });
  await project.pitwall('run');
  const runs = project.calls.map(({ run }) => run);
  const by = (at) => ({ run: runs[at], role: project.roles[at], slot: 'scripted primary' });

  const { events, products, handoffs } = await traceOf(project, 's1');

  expect(events.filter(({ type }) => type === 'run-ended').map(({ run }) => run)).toEqual(runs);
  expect(products).toMatchObject([
    { kind: 'artifact', name: 'run.log', madeBy: [by(4)] },
    { kind: 'commit', name: project.git('rev-parse', 'HEAD'), madeBy: [by(0), by(2)] },
  ]);
  expect(readFileSync(products[0].path, 'utf8')).toBe('seen\n');
  expect(handoffs).toMatchObject([0, 2, 3, 4].map(by));
  expect(handoffs.slice(2).map(({ builtOn }) => builtOn.handoff)).toEqual([handoffs[1].digest, handoffs[2].digest]);

  const { stdout } = await project.pitwall('trace', 'S1');
  expect(stdout).toContain(`Artifact "run.log"\n  by  ${runs[4]} (tester on scripted primary)\n`);
  expect(stdout.match(/^Handoff .*/gm)).toEqual(handoffs.map(({ digest }) => `Handoff ${digest.slice(0, 7)}`));
  expect(stdout).not.toContain('\x1b');

  expect((await project.pitwall('trace', 'S2')).stdout).toBe('Nothing has happened to S2 in this clone.');
  expect(await project.pitwall('trace', 'S9')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no card S9'),
  });

  rmSync(join(project.evidenceDir, 'runs'), { recursive: true });
  expect(await traceOf(project, 'S1')).toMatchObject({ events, handoffs: [], prunedRuns: runs });
  expect((await project.pitwall('trace', 'S1')).stdout).toContain('The logs of 5 runs have been pruned');
});

test('a commit is not put down to work that was put aside, and briefs and reports have their origin', async () => {
  const project = makeProject({
    cards: [card('S1', { fields: { Profile: 'workshop' } })],
    script: {
      planner: { result: { report: 'Do it so.', requirements: ['It works.'] } },
      reviewer: [{ result: { verdict: 'block', question: 'The plan is wrong.' } }, {}],
      researcher: { result: { summary: 'It is cents.', report: 'Cents, by the source.' } },
    },
  });
  await project.pitwall('run');
  await project.pitwall('ask', 'researcher', 'Which unit?');

  const { products } = await traceOf(project, 'S1');

  expect(products.map((each) => [each.kind, ...rolesOf(each)].join(' '))).toEqual([
    'brief planner',
    'brief planner',
    'commit coder',
  ]);
  expect(products[2].madeBy[0].run).toBe(project.calls.findLast(({ role }) => role === 'coder').run);
  const { step, run } = project.calls.at(-1);
  expect((await traceOf(project, step)).products).toMatchObject([
    { kind: 'report', name: 'It is cents.', madeBy: [{ run }] },
  ]);
});

test("a team's trace has both writers of its commit, each note, and the draft that won its council", async () => {
  const draft = {
    result: { report: 'Export greet(name).', requirements: ['It greets'], handoff: { assumed: ['English'] } },
  };
  const project = makeProject({
    cards: [card('S1', { targets: ['src'] })],
    config: {
      profile: 'team',
      debate: ['Interfaces'],
      models: { main: { primary: slot() }, ux: { team: [slot('ada'), slot('bo')] } },
    },
    script: {
      vote: { result: { debate: true } },
      draft,
      critique: { result: { best: 'A', report: 'A is sound.' } },
      combine: { result: { report: 'Both.', beats: [] } },
      'test-writer': { write: { 'test/new.sh': 'true\n' } },
    },
  });
  expect((await project.pitwall('run')).exitCode).toBe(0);

  const { products, handoffs } = await traceOf(project, 'S1');

  expect(rolesOf(products.at(-1)).sort()).toEqual(['coder', 'test-writer']);
  expect(handoffs.map(({ role }) => role).sort()).toEqual(['coder', 'qa', 'security', 'test-writer', 'ux']);
  expect(handoffs[0]).toMatchObject({ role: 'ux', sitting: 'draft', note: { assumed: ['English'] } });
  expect(handoffs[1].builtOn.handoff).toBe(handoffs[0].digest);
  expect((await project.pitwall('trace', 'S1')).stdout).toMatch(/note +Assumed: English/);
});
