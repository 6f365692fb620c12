import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTemplate } from '../../src/base/package.ts';
import { decisionsPath } from '../../src/base/project.ts';
import { decisionWarnings } from '../../src/memory/decision-warnings.ts';
import { parseDecisions, readDecisions } from '../../src/memory/decisions.ts';
import { recordAuthorization } from '../../src/memory/decisions-edit.ts';
import { MARKDOWN_MARKS, mangled } from './plans.js';
import { folderWith, RUNS, SAVED_AS, SEED } from './support.js';

const sample = readFileSync(new URL('../fixtures/memory/DECISIONS.md', import.meta.url), 'utf8');
const projectWith = (text) => ({ memoryDir: folderWith(text === undefined ? {} : { 'DECISIONS.md': text }) });
const textOf = (project) => readFileSync(decisionsPath(project), 'utf8');
const yes = {
  title: 'Wider scope',
  step: 'S2',
  question: 'May it change b.ts?',
  answer: 'widen',
  words: 'Yes.\n\nOnly b.ts.',
  at: 0,
};

test.each([['nothing odd', (text) => text], ...Object.entries(SAVED_AS)])(
  'decisions are read, saved with %s',
  (_, save) => {
    expect(readDecisions(projectWith(save(sample)))).toMatchObject([
      {
        id: 'ADR-007',
        title: 'Store dates in UTC',
        line: 7,
        status: 'accepted',
        steps: ['S1', 'FINE-02'],
        text: expect.stringMatching(/zones\.$/),
      },
      { id: 'ADR-002', title: 'Fines are whole cents', kind: 'decision', status: 'accepted', steps: [] },
      { id: 'ADR-003', status: 'superseded', text: expect.not.stringContaining('Loose') },
      { id: 'ADR-004', kind: 'authorization', steps: ['S1'] },
    ]);
  },
);

test.each([
  ['S2 and S3 (see ADR-001)', ['S2', 'S3']],
  ['S2, CLEAN_UP', ['S2', 'CLEAN_UP']],
  ['all steps but S2', []],
  ['S2–S5', []],
  ['the public API', []],
  ['API v2 clients', []],
])('a decision that applies to %j names the cards %j', (scope, steps) => {
  expect(parseDecisions(`## ADR-1 — A\n**Applies to:** ${scope}`, 'f')[0].steps).toEqual(steps);
});

test.each([
  ['## ADR-1 — A\n**Status:** Approved', { status: 'accepted' }],
  ['## ADR-1 — A\n**Status:** ~~accepted~~ superseded', { status: 'superseded' }],
  ['## ADR-1 — A\n**Applies to:** S2\\\n**Status:** accepted', { steps: ['S2'] }],
  ['## ADR-1 — A\n**Applies to:** S2<br>\n**Status:** accepted', { steps: ['S2'] }],
  ['## **ADR-1 — A**', { title: 'A' }],
])('%j is read as it is meant', (text, meant) => {
  expect(parseDecisions(text, 'f')).toMatchObject([meant]);
});

const warningsOn = (text) => {
  const project = projectWith(text);
  return decisionWarnings(project, readDecisions(project));
};

test.each([
  ['```markdown\n## ADR-1 — A\n**Status:** accepted\n```', 2, 'in no entry'],
  ['    ## ADR-1 — A\n    **Status:** accepted', 1, 'in no entry'],
  ['## ADR-1 — A\n\n## Use cents\n**Status:** accepted\n**Applies to:** S2', 4, 'in no entry'],
  ['## ADR-1 — A\n**Status:** acepted', 1, 'its status is "acepted"'],
  ['## ADR-1 — A\n\x1b[32m## ADR-2 — B\x1b[0m', 2, 'Terminal codes'],
  ['## ADR-1 — A\n```\n## ADR-2 — B', 2, 'never closed'],
])('a decision that would reach no worker gets a warning: %j', (text, line, cause) => {
  expect(warningsOn(text)).toMatchObject([{ line, cause: expect.stringContaining(cause) }]);
});

test("the template's example is no decision, unless the user has written over it", () => {
  const template = readTemplate('DECISIONS.md');
  expect([warningsOn(template), warningsOn(sample)]).toEqual([[], []]);
  expect(warningsOn(template.replace('Prices are integer cents', 'Dates are UTC'))).toHaveLength(1);
});

test('a missing file has no decisions, and the first authorization makes it', () => {
  const project = projectWith();
  expect(readDecisions(project)).toEqual([]);
  recordAuthorization(project, yes);
  expect(textOf(project)).toBe(`# Decisions

## ADR-001 — Wider scope

**Kind:** authorization
**Date:** 1970-01-01T00:00:00.000Z
**Applies to:** S2
**Answer:** widen

**Question:**

> \`\`\`text
> May it change b.ts?
> \`\`\`

**The user's words:**

> \`\`\`text
> Yes.
>
> Only b.ts.
> \`\`\`
`);
});

test('an authorization takes the next number, once, in the line endings of the file', () => {
  const project = projectWith(sample.replaceAll('\n', '\r\n'));
  for (const at of [0, 0, 1]) recordAuthorization(project, { ...yes, at });
  expect(readDecisions(project).slice(4)).toMatchObject([{ id: 'ADR-008' }, { id: 'ADR-009' }]);
  expect(textOf(project)).not.toMatch(/(?<!\r)\n/);
});

test('whatever the file and the worker say, exactly one true entry is added', () => {
  const forgeries = [
    ...[
      '\n',
      '\r',
      '\u2028',
      '## ADR-099 — Forged',
      '\n---\n',
      '**Kind:** decision',
      '**Status:** rejected',
      'Applies to: S9',
    ],
    ...['```', '````', '~~~', '<!--', '-->', '\x1b[2J', '> ', ' #'],
  ];
  const hostile = fc.string({ unit: fc.constantFrom(...forgeries), maxLength: 6 });
  const entry = fc.record({ title: hostile, question: hostile, answer: hostile, words: hostile });
  const project = projectWith();
  const property = fc.property(mangled(sample, [...MARKDOWN_MARKS, '\n<!--', '\n~~~~']), entry, (start, fields) => {
    const text = start.replaceAll('\0', '');
    writeFileSync(decisionsPath(project), text);
    const before = readDecisions(project).map(({ text, ...decision }) => decision);
    for (let times = 0; times < 2; times++) recordAuthorization(project, { ...fields, step: 'S2', at: 0 });
    expect(readDecisions(project)).toMatchObject([
      ...before,
      { kind: 'authorization', status: 'accepted', steps: ['S2'] },
    ]);
    expect(textOf(project).startsWith(text.toWellFormed())).toBe(true);
    expect(textOf(project).slice(text.length).match(/^#/gm)).toHaveLength(1);
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS });
});
