import { expect, test } from 'vitest';
import { card, makeProject, until } from '../support/project.js';
import { down, models, played } from './stories.js';

test('a passing fault is retried once and counts no attempt; words in ordinary output are no failure', async () => {
  const reviewer = { result: { summary: 'API Error: 429 rate limit exceeded is handled. Usage limit reached too.' } };
  const project = makeProject({ config: { models }, script: { coder: [down, {}], reviewer } });

  expect((await project.pitwall('run')).exitCode).toBe(0);

  expect(played(project)).toEqual(['coder primary', 'coder primary', 'reviewer primary', 'tester primary']);
  expect((await project.status()).steps[0].attempts).toBe(0);
});

test('the backup runs only after a recorded yes, at once, on the kept work, and for that step alone', async () => {
  const project = makeProject({
    cards: [card('S1'), card('S2')],
    config: { models },
    script: { 'primary:coder': down },
  });

  expect((await project.pitwall('run')).exitCode).toBe(3);
  const { state, questions } = await project.status();
  expect(state).toBe('waiting');
  expect(questions).toMatchObject([
    { id: 'Q1', kind: 'model-failure', step: 'S1', role: 'coder', options: ['retry', 'backup', 'backup-always'] },
  ]);
  expect(questions[0].text).toMatch(/Quota exceeded\..*kept \(1 file\)/s);
  expect(played(project)).toEqual(['coder primary', 'coder primary']);

  // The engine has stayed up, so no `run` is needed.
  await project.pitwall('answer', 'Q1', 'backup', 'Just this once');
  await until(() => project.questions[0]?.step === 'S2');

  expect(played(project).slice(2)).toEqual([
    'coder spare',
    'reviewer primary',
    'tester primary',
    'coder primary',
    'coder primary',
  ]);
  expect(project.filesOf()).toContain('src/half.txt');
  expect(project.read('.pitwall/DECISIONS.md')).toMatch(/Coder on scripted spare.*Just this once/s);
});
