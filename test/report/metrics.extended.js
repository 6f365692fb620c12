import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, slot } from '../support/project.js';
import { FLAKY, playedPlan } from './story.js';

test('`metrics` adds up what a run did, by step, role, model and profile', async () => {
  const project = await playedPlan();
  const metrics = async () => JSON.parse((await project.pitwall('metrics', '--json')).stdout);

  const { total, steps, roles, models, profiles, flakyGates } = await metrics();

  expect(total).toMatchObject({ runs: project.calls.length, retries: 1, landings: 2, firstPassRate: 0.5 });
  expect(total).toMatchObject({ tokens: null, costUsd: null, unpricedRuns: 8, flakyGateRuns: 1 });
  expect(steps).toMatchObject([
    { id: 'S1', profile: 'standard', runs: 4, retries: 1, firstPassRate: 0, waitingMs: 0 },
    { id: 'S2', profile: 'standard', runs: 3, firstPassRate: 1, flakyGateRuns: 1 },
    { id: 'S3', runs: 1, landings: 0, firstPassRate: null, waitingMs: total.waitingMs },
  ]);
  expect(roles).toMatchObject([
    { name: 'coder', runs: 4, landings: 2 },
    { name: 'reviewer', runs: 2, landings: 2 },
    { name: 'tester', runs: 2, landings: 2 },
  ]);
  expect(models).toMatchObject([{ name: 'scripted primary', runs: 8, workerMs: total.workerMs }]);
  expect(profiles).toMatchObject([
    { name: 'standard', runs: 7 },
    { name: 'quick', runs: 1 },
  ]);
  expect(flakyGates).toEqual([{ command: FLAKY, times: 1 }]);
  expect(Math.min(total.workerMs, total.gateMs, total.waitingMs)).toBeGreaterThan(0);

  const { stdout } = await project.pitwall('metrics', '--by', 'role');
  expect(stdout).toMatch(/^By role +Runs .*\nCoder +4 .* unknown +unknown +1 +1 of 2\n/);
  expect(stdout).not.toContain('By step');

  appendFileSync(join(project.evidenceDir, 'events.jsonl'), 'null\n{"type":"run-en\n');
  const later = (await metrics()).total;
  expect(later.runs).toBe(8);
  expect(later.waitingMs).toBeGreaterThan(total.waitingMs);

  rmSync(project.evidenceDir, { recursive: true });
  expect(await project.pitwall('report', '--markdown')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/- S1 — .*\n- S2 — [\s\S]*No evidence is on this machine/),
  });
});

test('a council and a side task add to their step, and are no retries', async () => {
  const project = makeProject({
    config: {
      debate: ['Formats'],
      models: { main: { primary: slot() }, coder: { primary: slot(), team: [slot('ada'), slot('bo')] } },
    },
    script: {
      vote: { result: { debate: false } },
      coder: [{ result: { verdict: 'block', sideTask: { role: 'researcher', request: 'Which?' } } }, {}],
      researcher: { result: { report: 'This one.' } },
    },
  });
  expect((await project.pitwall('run')).exitCode).toBe(0);

  const { steps, models } = JSON.parse((await project.pitwall('metrics', '--json')).stdout);

  expect(steps).toMatchObject([{ id: 'S1', runs: 7, retries: 1, firstPassRate: 1 }]);
  expect(models.find(({ name }) => name === 'scripted ada')).toMatchObject({ runs: 1, retries: 0, landings: 0 });
  const { stdout: page } = await project.pitwall('report', '--since', 'HEAD~1');
  expect(readFileSync(page, 'utf8').match(/<i class="run [^"]*" style/g)).toHaveLength(7);
});
