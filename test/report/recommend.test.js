import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRoles } from '../../src/config/roles/roles.ts';
import { recommendations, Trials } from '../../src/metrics/recommend.ts';
import { keyOf } from '../../src/project/open.ts';
import { makeProject, slot } from '../support/project.js';
import { stepsPlayed } from './steps-played.js';

const [OWN, OTHER] = [slot(), { harness: 'claude', model: 'haiku' }];
const journalOf = (own, other) => [...stepsPlayed({ slot: OWN, ...own }), ...stepsPlayed({ slot: OTHER, ...other })];

function adviceOn(journal, allow = {}) {
  const trials = new Trials();
  for (const entry of journal) trials.add(entry);
  const config = { models: { main: { primary: OWN } }, allow, roles: loadRoles('/nowhere') };
  return recommendations(trials, config).map(({ text }) => text);
}

test.each([
  [
    'as good and cheaper',
    { passes: 9, cost: 1 },
    { passes: 9, cost: 0.5 },
    '9 of 10 steps at 50% of the cost, against 9',
  ],
  ['clearly better, if dearer', { passes: 4, cost: 1 }, { passes: 9, cost: 3 }, 'at 3.0 times the cost, against 4'],
  ['clearly better, at an unknown cost', { passes: 4, cost: 1 }, { passes: 9 }, '9 of 10 steps, against 4 of 10'],
  ['better, counting steps that never landed', { passes: 4, lands: false }, { passes: 9 }, 'against 4 of 10'],
])('a model is recommended when it is %s', (_, own, other, words) => {
  expect(adviceOn(journalOf(own, other))).toEqual([expect.stringContaining(words)]);
});

test.each([
  ['its lead could be chance', { passes: 5, cost: 1 }, { passes: 9, cost: 1 }],
  ['it has had too few steps', { passes: 0, cost: 1 }, { steps: 9, passes: 9, cost: 0.1 }],
  ['the primary has had too few', { steps: 9, passes: 0, cost: 1 }, { passes: 10, cost: 0.1 }],
  ['it is cheaper and worse', { passes: 9, cost: 1 }, { passes: 8, cost: 0.1 }],
  ['it is only a little cheaper', { passes: 9, cost: 1 }, { passes: 9, cost: 0.8 }],
  ['one costly step makes the difference', { passes: 9, cost: (at) => (at ? 1 : 50) }, { passes: 9, cost: 1 }],
  ['one of its runs has no price', { passes: 9, cost: 1 }, { passes: 9, cost: (at) => (at ? 0.1 : undefined) }],
  ['both are free', { passes: 9, cost: 0 }, { passes: 9, cost: 0 }],
  ['it only judges more leniently', { role: 'reviewer', passes: 2 }, { role: 'reviewer', passes: 10 }],
])('none is recommended when %s', (_, own, other) => {
  expect(adviceOn(journalOf(own, other))).toEqual([]);
});

test('a model that the settings forbid is not recommended', () => {
  expect(adviceOn(journalOf({ passes: 2 }, { passes: 10 }), { harnesses: ['scripted'] })).toEqual([]);
});

test('metrics gives the recommendation in words and in JSON, and switches nothing', async () => {
  const project = makeProject();
  const evidence = join(project.env.HOME, '.local/state/pitwall', keyOf(join(project.dir, '.pitwall')));
  const journal = journalOf({ passes: 8, cost: 1 }, { passes: 9, cost: 0.5 });
  mkdirSync(evidence, { recursive: true });
  writeFileSync(join(evidence, 'events.jsonl'), journal.map((entry) => `${JSON.stringify(entry)}\n`).join(''));

  const [words, json] = await Promise.all([project.pitwall('metrics'), project.pitwall('metrics', '--json')]);

  const text =
    'Coder on claude haiku passed first time in 9 of 10 steps at 50% of the cost, against 8 of 10 on scripted primary, its primary.';
  expect(words.stdout).toContain(text);
  expect(JSON.parse(json.stdout).recommendations).toEqual([
    {
      role: 'coder',
      recommended: { slot: 'claude haiku', steps: 10, firstPasses: 9, costUsd: 0.5 },
      current: { slot: 'scripted primary', steps: 10, firstPasses: 8, costUsd: 1 },
      text,
    },
  ]);
  expect(project.git('status', '--porcelain')).toBe('');
});
