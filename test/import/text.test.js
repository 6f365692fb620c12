import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderCard } from '../../src/memory/cards/render-card.ts';
import { parseDecisions } from '../../src/memory/decisions.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { RUNS, SEED } from '../memory/support.js';
import { prd, story } from './sources.js';
import { planFrom, textsOf } from './support.js';

const PIECES = [
  ...[
    '\n',
    '\r',
    '\u2028',
    '\u200b',
    '\x1b[31m',
    '\t',
    ' ',
    ' ',
    'word',
    '\\',
    '`',
    '``',
    '```',
    '~~~',
    '> ',
    '#',
    '...',
  ],
  ...[
    '<!--',
    '-->',
    '<div>',
    '- ',
    '1. ',
    '[ ] ',
    '[x] ',
    '[O1] ',
    '[S1.M1] ',
    'S2.J1 — ',
    '(title)',
    '_',
    '**',
    '---',
  ],
  ...['## S2 — Card', '## ADR-001 — Rule', '### Objective gates', '<<<<<<< HEAD', '**Status:** done', 'Status: parked'],
  ...['**Depends on:** S9', '**Profile:** quick', 'Risk: high', '**Target files:** /etc', '**Verify:** '],
  ...['`$ touch x`', '`make`', ' passes', ' exits 0', ' must pass', 'npm test', 'Run ', '$ ', './run'],
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));
const worded = fc
  .tuple(text, fc.constantFrom('word', '`make`', 'npm test', '(title)'), text)
  .map((all) => all.join(''));
const item = (kind) => fc.record({ kind: fc.constant(kind), text: worded, details: fc.array(text, { maxLength: 2 }) });

test('whatever a draft holds, its card has just its items, runs nothing and draws no warning', () => {
  const draft = fc.record({ title: worded, goal: text, notes: text, items: fc.tuple(item('do'), item('objective')) });
  const property = fc.property(draft, (fields) => {
    const lines = renderCard({ ...fields, id: 'S1', status: 'open', dependsOn: [] });
    const steps = [...lines, '', '## S3 — Next'].join('\n');
    const { cards, warnings } = parsePlan(steps, 'STEPS.md');

    expect(warnings).toEqual([]);
    expect(cards.map(({ id }) => id)).toEqual(['S1', 'S3']);
    expect(cards[0]).toMatchObject({ status: 'open', risk: 'normal', targets: [], dependsOn: [] });
    expect(cards[0].profile).toBeUndefined();
    expect(cards[0].items.map(({ id, commands }) => [id, ...commands])).toEqual([['S1.D1'], ['S1.O1']]);
    expect(parseDecisions(steps, 'STEPS.md')).toEqual([]);
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS / 4 });
});

test('a criterion is changed only as far as it must be to run nothing', () => {
  const acceptanceCriteria = ['Returns `Vec<T>`', 'The build `npm test` passes', '`npm test`', 'Shows <!-- this -->'];

  const { cards } = planFrom('prd.json', prd([story(1, '(later)', { acceptanceCriteria })]));

  expect(cards[0].title).toBe('“(later)”');
  expect(textsOf(cards[0]).slice(1)).toEqual([
    'Returns `Vec<T>`',
    'The build “npm test” passes',
    'Confirm: “npm test”',
    'Shows <\\!-- this -->',
  ]);
});

test('a title too long for a heading is kept whole in the card', () => {
  const title = `${'word '.repeat(40)}end`;

  const [card] = planFrom('tasks.md', `- [ ] 1. ${title}\n  - A child\n`).cards;

  expect(card.title).toHaveLength(120);
  expect(card.text).toContain(title);
});
