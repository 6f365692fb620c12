import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parsePlan } from '../../src/memory/steps.ts';
import { problemOf, SAVED_AS } from './support.js';

const typed = readFileSync(new URL('../fixtures/memory/STEPS.md', import.meta.url), 'utf8');
const parse = (text) => parsePlan(text, '/p/STEPS.md');
const cardOf = (body) => parse(`## S1 — Title\n${body}\n`).cards[0];
const meaning = ({ context, cards, warnings }) => ({
  context: context.replace(/\s+/g, ' '),
  warnings,
  cards: cards.map(({ text, ...card }) => card),
});

describe('a plan as a person typed it', () => {
  test('has its cards, fields and gates read', () => {
    const { cards, context, warnings } = parse(typed);
    expect(context).toMatch(/^# Library plan.*is no task$/s);
    expect(cards).toMatchObject([
      { id: 'S1', title: 'Lend a book', status: 'done', dependsOn: [], targets: ['src/loans/', 'app/[isbn]/page.tsx'] },
      { id: 'FINE-02', status: 'open', dependsOn: ['S1'], risk: 'normal', profile: { name: 'quick', line: 39 } },
      { id: 'CLEAN_UP', status: 'open', dependsOn: ['S1', 'FINE-02'], targets: [] },
    ]);
    expect(cards.flatMap(({ items }) => items).map(({ id, kind, commands }) => [id, kind, ...commands])).toEqual([
      ['S1.D1', 'do'],
      ['S1.D2', 'do'],
      ['S1.O1', 'objective', 'npm test -- loans'],
      ['FINE-02.D1', 'do'],
      ['FINE-02.D2', 'do'],
      ['FINE-02.O1', 'objective', 'make check'],
      ['FINE-02.O2', 'objective'],
      ['FINE-02.J1', 'judgment'],
      ['CLEAN_UP.D1', 'do'],
    ]);
    expect(cards[1].items[0].text).toBe('Count the late days, in a text that wraps');
    expect(cards[2].text).toBe(
      '## CLEAN_UP – No boxes here\n\n**Depends on:** S1–FINE-02\n\n1. Refuse a negative fine.',
    );
    expect(warnings).toEqual([
      { file: '/p/STEPS.md', line: 37, cause: expect.stringContaining('"ADR-004" is no card') },
    ]);
  });

  test.each(Object.entries(SAVED_AS))('reads the same with %s', (_, save) => {
    expect(meaning(parse(save(typed)))).toEqual(meaning(parse(typed)));
  });

  test.each([
    ['tabs', (text) => text.replace(/^ {2}/gm, '\t').replace(/^([-*]) /gm, '$1\t')],
    ['no-break spaces', (text) => text.replace(/^(#+|[-*]) /gm, '$1\u00a0').replaceAll('[ ]', '[\u00a0]')],
    ['escaped brackets', (text) => text.replace(/\[(FINE-02\.\w+)\]/g, '\\[$1\\]')],
  ])('has the same items with %s', (_, retype) => {
    const itemsOf = (text) => parse(text).cards.map(({ items }) => items);
    expect(itemsOf(retype(typed))).toEqual(itemsOf(typed));
  });

  test('may be empty', () => {
    expect(parse('')).toEqual({ context: '', cards: [], warnings: [] });
  });

  test('keeps comments out of the context, and commented cards out of the plan', () => {
    expect(parse('Use cents.\n<!--\n## S1 — Later\n-->\n')).toEqual({ context: 'Use cents.', cards: [], warnings: [] });
  });
});

describe('headings', () => {
  test.each([
    ...['## S2 — Pay', '## S2 – Pay', '## S2 - Pay', '## S2: Pay', '## S2. Pay', '## S2) Pay', '## S2—Pay'],
    ...['## S2 -- Pay', '## S2 Pay', '##S2 — Pay', '# S2 — Pay', '#### S2 — Pay ####', '  ## S2 — Pay', '## S2：Pay'],
    ...['## **S2 — Pay**', '## **S2** — Pay', '## **S2:** Pay', '## [S2] Pay', '## `S2` — Pay', '## ✅ S2 — Pay'],
    ...['S2 — Pay\n---', '## S2 — Pay <!-- soon -->'],
  ])('%j is a card', (heading) => {
    expect(parse(heading)).toMatchObject({ cards: [{ id: 'S2', title: 'Pay' }], warnings: [] });
  });

  test.each([
    ...['## Notes', '## API design', '## S3 bucket names', '## NOTE: read this', '## Background: why', '# MVP — Plan'],
    ...['## S9 — _(title)_', '## S9 — <title>', '## 1. Overview', '## Phase 1: Setup'],
  ])('%j is no card, and no slip', (heading) => {
    expect(parse(`${heading}\n\nSome prose.\n## S1 — A`)).toMatchObject({ cards: [{ id: 'S1' }], warnings: [] });
  });

  test("the plan's title is no card, even if it looks like one", () => {
    expect(parse('# V2 — The shop\n## S1 — Pay').cards).toMatchObject([{ id: 'S1' }]);
  });

  test('a card of the same series starts at any depth, and under any group heading', () => {
    const { cards } = parse('## Now\n### S1 — A\n#### S2 — B\n## Later\nProse.\n### S3 — C');
    expect(cards.map(({ text }) => text)).toEqual(['### S1 — A', '#### S2 — B', '### S3 — C']);
  });

  test('a section in another language belongs to the card whose items it holds', () => {
    expect(cardOf('## Проверка\n- [ ] [S1.O1] `make`').items).toMatchObject([{ commands: ['make'] }]);
  });
});

describe('gates', () => {
  test.each([
    ['`npm test`', ['npm test']],
    ['**`npm test`**.', ['npm test']],
    ['`npm test` exits 0', ['npm test']],
    ['`npm test` Succeeds on CI', ['npm test']],
    ['Then `npm test` is green', ['npm test']],
    ['Run `$ make a` and `$ make b`', ['make a', 'make b']],
    ['`` echo `date` `` passes', ['echo `date`']],
    ['`grep "a  b" notes`  passes', ['grep "a  b" notes']],
    ['`npm test`\n  exits 0', ['npm test']],
    ['`npm test`\nexits 0', ['npm test']],
    ['`npm test` <!-- slow -->', ['npm test']],
    ['All of:\n  - `$ make a`\n  - `make b` passes', ['make a', 'make b']],
    ['`rm -rf build` is never called', []],
    ['`false` exits 01', []],
    ['`node cli.js` prints the total', []],
    ['`$HOME` is not read', []],
  ])('%j runs %j', (text, commands) => {
    const { cards, warnings } = parse(`## S1 — A\n### Objective gates\n- [ ] ${text}`);
    expect(cards[0].items).toMatchObject([{ id: 'S1.O1', commands }]);
    expect(warnings).toEqual([]);
  });

  test.each([
    ...['- ', '* [] ', '+ [  ] ', '1) [ ] ', '-[ ] ', '[ ] ', '• ', '☐ ', '    - [ ] ', '- [-] ', '- \\[ \\] '],
    ...['- [ ] [O1] ', '- [ ] **[S1.O1]** ', '- [ ] S1.O1: ', '- [S1.O1] ', '- [ ] `S1.O1` '],
  ])('an item may start with %j', (start) => {
    expect(cardOf(`### Objective gates\n\n${start}\`make\``).items).toMatchObject([
      { id: 'S1.O1', ticked: false, commands: ['make'] },
    ]);
  });

  test.each([
    ...['**Objective gates:**', '**Objective Gates**', 'Objective gates:', '## Objective gates', '- **Gates:**'],
    ...['### ✅ Acceptance criteria (automated)', '### Objective gates\n#### Unit', '### Objective gates\n**Unit**'],
    '**Objective gates:**\n**Note:** these are slow.',
  ])('%j opens the Objective gates', (label) => {
    expect(cardOf(`**Do:**\n- [ ] Work\n${label}\n- [ ] \`make\``).items[1].commands).toEqual(['make']);
  });

  test('a gate may stand on the line of its label', () => {
    expect(cardOf('**Gate:** `make` passes').items).toMatchObject([{ id: 'S1.O1', commands: ['make'] }]);
  });

  test('a gate nested under an item leaves the items after it as they are', () => {
    const { items } = cardOf('**Do:**\n- [ ] One\n  - **Verify:** `make`\n- [ ] Two');
    expect(items.map(({ id, commands }) => [id, ...commands])).toEqual([['S1.D1'], ['S1.O1', 'make'], ['S1.D2']]);
  });

  test('"None" is no gate, but a gate may start with the word', () => {
    const { items } = cardOf('### Objective gates\n- None.\n### Judgment gates\n- None of the tests is skipped');
    expect(items).toMatchObject([{ id: 'S1.J1' }]);
  });

  test('no code runs from a Do item, a Judgment gate or prose', () => {
    const { items } = cardOf('`make a`\n**Do:**\n- [ ] `make b`\n### Judgment gates\n- [ ] `make c` passes');
    expect(items.map(({ commands }) => commands)).toEqual([[], []]);
  });

  test('plain bullets outside the lists of items are prose', () => {
    const { items } = cardOf('- one\n\n**Do:**\n- [ ] Work\n\n**Out of scope:** these\n- two\n### Notes\n- three');
    expect(items).toMatchObject([{ text: 'Work' }]);
  });
});

describe('fields', () => {
  test.each([
    ...[
      '**Risk:** high',
      '**Risk**: High',
      'Risk: high',
      '- **Risk:** `high`',
      '__risk:__ high (money)',
      '*Risk:* critical',
    ],
    ...[
      '### Risk\n\nHigh, since it moves money.',
      '**Risk:** high\n---',
      '- [ ] Work\n**Risk:** high',
      '**Risk** — high',
    ],
  ])('%j sets the risk', (text) => {
    expect(cardOf(`\n${text}`).risk).toBe('high');
  });

  test.each([
    [' a.ts, b/; `c d.ts`', ['c d.ts', 'a.ts', 'b/']],
    [' `a.ts`, `b.ts` — add `parse`', ['a.ts', 'b.ts']],
    [' a.ts and b.ts.', ['a.ts', 'b.ts']],
    [
      '\n- src/*.{js,ts} (new)\n- ./docs/ — the manual\n- my notes/a b.md',
      ['src/*.{js,ts}', 'docs/', 'my notes/a b.md'],
    ],
    [
      '\n- src\\win\\a.ts\n- app/(shop)/\\[id\\]/\n- pkg/__init__.py',
      ['src/win/a.ts', 'app/(shop)/[id]/', 'pkg/__init__.py'],
    ],
    ['\n- [a.ts](../a.ts)\n- [ ] b.ts', ['a.ts', 'b.ts']],
    ['\n```\na.ts\nb.ts\n```', ['a.ts', 'b.ts']],
    ['\na.ts\nb.ts\n\nThen some prose.', ['a.ts', 'b.ts']],
    [' none', []],
  ])('Target files:%j are %j', (text, targets) => {
    expect(cardOf(`**Target files:**${text}`).targets.toSorted()).toEqual(targets.toSorted());
  });

  test.each([
    ['none', []],
    ['—', []],
    ['s1 and `S3`.', ['S1', 'S3']],
    ['S1 (the schema), [S2](#s2)', ['S1', 'S2']],
    ['\n- S1\n- S3', ['S1', 'S3']],
    ...['S1–S3', 'S1-S3', 'S1..S3', 'S1 to S3'].map((range) => [range, ['S1', 'S2', 'S3']]),
  ])('Depends on: %j means %j', (text, ids) => {
    const { cards, warnings } = parse(`## S1 — A\n## S2 — B\n## S3 — C\n## S4 — D\n**Depends on:** ${text}`);
    expect(cards.map(({ dependsOn }) => dependsOn)).toEqual([[], ['S1'], ['S2'], ids]);
    expect(warnings).toEqual([]);
  });

  test.each([
    ['- [x] a\n- [X] b', 'done', false],
    ['- [x] a\n- [ ] b', 'open', false],
    ['- [x] a\n  - [ ] b', 'open', false],
    ['**Status:** Skipped (not needed)\n- [ ] a', 'skipped', true],
    ['**Status:** ✅ done', 'done', true],
    ['**Status:** parked\n- [x] a', 'parked', true],
    ['## Status\nDone: nothing yet', 'open', false],
    ['- [ ] Answer with\n  status: done', 'open', false],
  ])('%j is %s', (text, status, statusStated) => {
    expect(cardOf(text)).toMatchObject({ status, statusStated });
  });
});

describe('what looks meant and is not read gets a warning on its line', () => {
  // The marked line is the one warned of.
  test.each([
    ['## Step 2: Pay ←', 'not read as a card'],
    ['## 2. Pay ←\n- [ ] Work', 'not read as a card'],
    ['## ~~S2 — Pay~~ ←', 'not read as a card'],
    ['## Ш2 — Pay ←', 'not read as a card'],
    ['## S2 pay the bill ←', 'not read as a card'],
    ['**S2 — Pay** ←', 'not as a card'],
    ['#S2 — Pay ←', 'not as a card'],
    ['\n    ## S2 — Pay ←', 'not as a card'],
    ['### T2 — Pay ←', 'read as a section of S1'],
    ['## S2 — _(title)_\n- [ ] Real work ←', 'placeholder'],
    ['## Backlog\n- [ ] Work ←', 'in no card'],
    ['### Objectve gates ←\n- [ ] It works', '"Objective gates"'],
    ['### Quality gates ←\n- [ ] It works', '"Objective gates"'],
    ['**Depend on:** S0 ←', '"Depends on"'],
    ['**Files:** a.ts ←', '"Target files"'],
    ['**Risk** high ←', '"Risk"'],
    ['> **Risk:** high ←', 'quote'],
    ['**Risk:** low | **Profile:** quick ←', 'a line of its own'],
    ['**Risk:** spicy ←', 'low, normal or high'],
    ['**Risk:** low\n**Risk:** high ←', 'already has a risk'],
    ['**Status:** blocked ←', 'done, skipped or parked'],
    ['**Depends on:** the schema ←', 'no card in this plan'],
    ['**Target files:** /src/a.ts ←', "from the project's folder"],
    ['**Target files:** the mail module ←', 'Write a path'],
    ['- [ ] `npm test` passes ←', 'no Objective gate'],
    ['- [ ] [S7.D1] Pasted ←', 'read as an item of S1'],
    ['- [ ] Work - [ ] More work ←', 'second box'],
    ['\x1b[1m## S2 — Pay\x1b[0m ←', 'Terminal codes'],
    ['### Tests\n- [ ] `npm test` ←', 'no Objective gate'],
    ['### Проверка\n- `./check` passes ←', 'not run'],
    ['## Notes\n## Verification ←\n- It works', 'in no card'],
    ['[S1.O1] It works ←', 'not read as an item'],
    ['### Objective gates\n- [ ] npm test passes ←', '`$ npm test`'],
    ['### Objective gates\n- [ ] ‘npm test’ passes ←', '`$ npm test`'],
    ['### Objective gates\n- [ ] `./check.sh passes ←', 'not run'],
    ['### Objective gates\n- [ ] It works\n\n`npm test` passes ←', 'not run'],
    ['### Objective gates\n```sh ←\nnpm test\n```', 'never run'],
    ['### Objective gates\n| [ ] | It works | ←', 'table'],
    ['### Objective gates\n> - [ ] It works ←', 'quote'],
    ['### Judgment gates\nNo floats. ←', 'not read as a gate'],
    ['```js ←\n### Objective gates\n- [ ] `make`', 'never closed'],
    ['<!-- later ←\n### Objective gates\n- [ ] `make`', 'never closed'],
    ['```js ←\n## S2 — Pay\n```js\ncode\n```', 'left open'],
    ['``` ←\n- [ ] [S1.O1] `make`\n```', 'inside this code fence'],
  ])('%j', (text, cause) => {
    const plan = `## S1 — A\n${text}`;
    const line = plan.split('\n').findIndex((each) => each.endsWith('←')) + 1;
    const { warnings } = parse(plan.replace(' ←', ''));
    expect(warnings).toContainEqual({ file: '/p/STEPS.md', line, cause: expect.stringContaining(cause) });
  });

  test('a checklist with no card at all', () => {
    expect(parse('# Todo\n- [ ] Work').warnings).toMatchObject([{ line: 2 }]);
  });

  test('gates above the first card', () => {
    expect(parse('## Login\n### Objective gates\n- [ ] It works\n## S1 — A').warnings).toMatchObject([{ line: 2 }]);
  });

  test('an unreadable dependency still waits for the card before', () => {
    expect(parse('## S1 — A\n## S2 — B\n**Depends on:** S7').cards[1].dependsOn).toEqual(['S1']);
  });
});

describe('a plan that cannot be used', () => {
  test.each(
    [
      ['## S1 — A\n<<<<<<< HEAD\n- [x] a\n=======\n- [ ] a\n>>>>>>> topic', 2, 'merge conflict'],
      ['## S1 — A\n## s1 — B', 2, 's1 is already used on line 1'],
      ['## S1 — A\n- [ ] [S1.D1] a\n- [ ] [S1.D1] b', 3, 'S1.D1 is already used on line 2'],
      ['## S1 — A\n- [ ] [S1.M1] a', 2, 'kept for the items that Pitwall adds'],
      ['## S1 — A\n**Depends on:** S1', 2, 'S1 → S1'],
      ['## S1 — A\n**Depends on:** S3\n## S2 — B\n## S3 — C', 2, 'S1 → S3 → S2 → S1'],
      [`${'>'.repeat(200)} \`\`\``, 1, 'nested too deeply'],
      ['\n'.repeat(500_001), 500_000, '500000 lines at most'],
    ].map(([text, line, cause]) => [cause, line, text]),
  )('is refused: %s', (cause, line, text) => {
    expect(problemOf(() => parse(text))).toEqual({ file: '/p/STEPS.md', line, cause: expect.stringContaining(cause) });
  });

  test('is refused when ranges make too many dependencies', () => {
    const cards = Array.from({ length: 1500 }, (_, n) => `## S${n + 1} — A\nDepends on: S0–S${n}`);
    expect(problemOf(() => parse(`## S0 — A\n${cards.join('\n')}`)).cause).toContain('1000000 dependencies');
  });
});

test('a plan of 10,000 cards is read', () => {
  const card = (n) => `## S${n} — Step\n\n- [ ] Work\n\n### Objective gates\n- [ ] \`make t${n}\`\n`;
  const { cards } = parse(Array.from({ length: 10_000 }, (_, n) => card(n + 1)).join('\n'));
  expect(cards).toHaveLength(10_000);
  expect(cards.at(-1)).toMatchObject({ dependsOn: ['S9999'], items: [{}, { commands: ['make t10000'] }] });
});

test.each([
  ['the title', 'Lend a book', 'Lend a film'],
  ['an item', 'Record the loan', 'Record the loans'],
  ['a command', 'test -- loans', 'test -- loan'],
  ['a target', 'src/loans/', 'src/'],
  ['prose', 'take a book home', 'take two books home'],
])("a change to %s changes the card's digest, and no other", (_, from, to) => {
  const [before, after] = [typed, typed.replace(from, to)].map((text) => parse(text).cards.map(({ digest }) => digest));
  expect(after[0]).not.toBe(before[0]);
  expect(after.slice(1)).toEqual(before.slice(1));
});

test.each(['\\', '<br>', ' <br />'])('a field may end with the line break %j', (mark) => {
  const lines = ['**Depends on:** none', '**Target files:**', '- a.ts', '- b.ts'].map((line) => line + mark);
  expect(parse(`## S1 — A\n\n## S2 — B\n${lines.join('\n')}\n`)).toMatchObject({
    cards: [{}, { dependsOn: [], targets: ['a.ts', 'b.ts'] }],
    warnings: [],
  });
});

test('a plan that was pasted with its code fence is told so', () => {
  const pasted = 'Here is the plan:\n\n```markdown\n## S1 — A\n- [ ] Work\n```\n';
  expect(parse(pasted).warnings).toMatchObject([{ line: 3, cause: expect.stringContaining('code fence') }]);
  expect(parse(`${pasted}\n## S1 — A\n`).warnings).toEqual([]);
});
