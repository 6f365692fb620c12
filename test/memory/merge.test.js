import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { parseDecisions } from '../../src/memory/decisions.ts';
import { renumber } from '../../src/memory/merge.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { folderWith } from './support.js';

const card = (id, title, needs = 'none') =>
  `\n## ${id} — ${title}\n\n**Depends on:** ${needs}\n\n**Do:**\n- [ ] [${id}.D1] ${title}, in an S2 bucket\n`;
const entry = (id, title, scope) =>
  `\n## ${id} — ${title}\n\n**Status:** accepted\n**Applies to:** ${scope}\n\nSo it is.\n`;
const BASE = `# Plan\n${card('S1', 'Start')}`;

/** As git leaves the file. */
function merged(base, ours, theirs, style) {
  const folder = folderWith({});
  for (const [name, text] of Object.entries({ base, ours, theirs })) writeFileSync(join(folder, name), text);
  const options = { cwd: folder, reject: false, stripFinalNewline: false };
  return execaSync('git', ['merge-file', '-p', ...style, 'ours', 'base', 'theirs'], options).stdout;
}

test.each([
  [[], '\n'],
  [['--diff3'], '\n'],
  [[], '\r\n'],
])('what both sides added is kept and renumbered, with the style %j and the ending %j', (style, ending) => {
  const conflict = (...texts) => merged(...texts.map((text) => text.replaceAll('\n', ending)), style);
  const theirs = BASE.replace('[ ]', '[x]') + card('S2', 'Right', 'S1') + card('S3', 'Then', 'S2');
  const adrs = [entry('ADR-001', 'Left', 'S2'), entry('ADR-001', 'Right', 'S2')].map((text) => `# Decisions\n${text}`);
  const { steps, decisions } = renumber({
    steps: conflict(BASE, BASE + card('S2', 'Left', 'S1'), theirs),
    decisions: conflict('# Decisions\n', ...adrs),
  });

  expect(parsePlan(steps, 'STEPS.md')).toMatchObject({
    warnings: [],
    cards: [
      { id: 'S1', status: 'done' },
      { id: 'S2', title: 'Left', items: [{ id: 'S2.D1' }] },
      { id: 'S4', title: 'Right', dependsOn: ['S1'], items: [{ id: 'S4.D1', text: 'Right, in an S2 bucket' }] },
      { id: 'S3', dependsOn: ['S4'] },
    ],
  });
  expect(parseDecisions(decisions, 'DECISIONS.md')).toMatchObject([
    { id: 'ADR-001', title: 'Left', steps: ['S2'] },
    { id: 'ADR-002', title: 'Right', steps: ['S4'] },
  ]);
  expect(steps.split(ending).join('')).not.toMatch(/[\r\n]/);
  expect(renumber({ steps, decisions })).toEqual({ steps, decisions, renamed: [] });
});

test('an entry that names a card by its title follows that card, though no number of its own collides', () => {
  const decisions = entry('ADR-001', 'A', 'S2 (“Right”)') + entry('ADR-002', 'B', 'S2 (“Left”)');
  const result = renumber({ steps: BASE + card('S2', 'Left') + card('S2', 'Right'), decisions });

  expect(parseDecisions(result.decisions, 'DECISIONS.md').map(({ steps }) => steps)).toEqual([['S3'], ['S2']]);
});

test('a card that both sides changed is left to the user', () => {
  const steps = merged(BASE, BASE.replace('bucket', 'pail'), BASE.replace('bucket', 'tub'), []);
  expect(() => renumber({ steps, decisions: '' })).toThrow(/Both sides have changed "## S1 — Start/);
});

test('IDs that differ only in case collide, as they do for the plan', () => {
  const { steps } = renumber({ steps: BASE + card('s1', 'Lower') + card('S2', 'Then', 's1'), decisions: '' });
  expect(parsePlan(steps, 'STEPS.md').cards).toMatchObject([
    { id: 'S1', title: 'Start' },
    { id: 's3', title: 'Lower', items: [{ id: 's3.D1' }] },
    { id: 'S2', dependsOn: ['s3'] },
  ]);
});
