import { expect, test } from 'vitest';
import { asks, succeeds } from '../repositories/stories.js';
import { until } from '../support/project.js';
import { noting, oneTry } from './stories.js';

test('the clean proof runs beside the Reviewer, and is not repeated', async () => {
  const project = oneTry({
    config: { setup: noting('setup'), gates: [noting('gate')], landGates: [noting('slow')] },
    script: { reviewer: { waitFor: 'review' } },
  });
  const running = project.pitwall('run');
  await project.reached('review');
  await until(() => project.state.jobs[0].gates.results[0].clean);
  project.release('review');

  expect((await running).exitCode).toBe(0);
  expect(project.noted('runs')).toEqual([
    'setup 1',
    'gate 1',
    'gate 1',
    'setup 1-proof',
    'gate 1-proof',
    'slow 1-proof',
  ]);
});

test('with no setup and nothing left behind, each gate runs once on the change', async () => {
  const project = oneTry({ gates: [noting('own')], config: { gates: [noting('gate')] } });
  await succeeds(project, 'run');
  expect(project.noted('runs')).toEqual(['gate 1', 'own 1-proof', 'gate 1-proof']);
});

test('a gate that is green only on what an earlier round built does not let the step land', async () => {
  const project = oneTry({
    files: { '.gitignore': 'dist/\n', 'src/a.txt': 'a\n' },
    config: { gates: ['mkdir -p dist; cp src/*.txt dist/; test -f dist/a.txt'] },
    script: { coder: { sh: 'git mv src/a.txt src/b.txt', ref: 'src/b.txt' } },
  });
  expect((await asks(project, 'limit')).text).toContain('was red');
  expect(project.landed()).toEqual([]);
});
