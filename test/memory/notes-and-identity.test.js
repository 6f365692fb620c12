import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isSameCard, markOf } from '../../src/memory/cards/identity.ts';
import { asNote } from '../../src/memory/cards/notes.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { addCardNote, addDependencies, openCard, tickCard } from '../../src/memory/steps-edit.ts';

const read = (text) => parsePlan(text, 'STEPS.md');
const NEXT = '## S2 — Next\n- [ ] b\n';
const CARDS = [
  '## S1 — Bare\n',
  '## S1 — Gates\n- [ ] a\n### Objective gates\n- [ ] `true`\n\n---\n',
  '## S1 — Paths\n**Target files:**\n- src/\n',
];

test('a note of any text is read back as it was, and changes nothing else', () => {
  const line = fc.oneof(
    fc.string(),
    fc.constantFrom(
      '## S9 — Card',
      '- [ ] `rm x`',
      '**Status:** done',
      '```',
      '<!--',
      "**User's note:** x",
      '> q',
      '---',
      '',
    ),
  );
  const note = fc.array(line, { minLength: 1, maxLength: 6 }).map((lines) => `Mind:\n${lines.join('\n')}`);
  const property = fc.property(fc.constantFrom(...CARDS), fc.constantFrom('\n', '\r\n'), note, (card, ending, text) => {
    const before = (card + NEXT).replaceAll('\n', ending);
    const after = addCardNote(addCardNote(before, 'S1', text), 'S1', 'And this.');
    const { cards, warnings } = read(tickCard(openCard(after, 'S1'), 'S1'));

    expect(cards[0]).toMatchObject({ notes: [asNote(text), 'And this.'], status: 'done' });
    expect(cards.map(({ digest }) => digest)).toEqual(read(before).cards.map(({ digest }) => digest));
    expect([warnings, addCardNote(after, 'S1', text)]).toEqual([[], after]);
  });
  fc.assert(property, { seed: 1 });
});

test.each(["**User's note:** No floats.", '**User’s note:**\n> No floats.', "User's note:\n\n>No floats."])(
  'a note typed as %j is read',
  (typed) => expect(read(`## S1 — A\n- [ ] a\n\n${typed}\n`).cards[0].notes).toEqual(['No floats.']),
);

test.each([
  ['', ['S1', 'S3']],
  ['**Depends on:** none\n', ['S3']],
  ['**Depends on:** S1 (for its parser)\n', ['S1', 'S3']],
  ['Depends on:\n- S1\n', ['S1', 'S3']],
])('a card with %j comes to wait for another too', (stated, expected) => {
  const text = addDependencies(
    `## S1 — A\n\n## S2 — B\n${stated}\n- [ ] b\n\n## S3 — C\n**Depends on:** none\n`,
    'S2',
    ['S3'],
  );
  expect(read(text).cards[1].dependsOn).toEqual(expected);
  expect(addDependencies(text, 'S2', ['S3'])).toBe(text);
});

test.each([
  ['Drop the users table', ['Drop users', 'Back it up', 'Log it'], true],
  ['Remove accounts', ['Drop users', 'Back it up'], true],
  ['Drop the old users table', ['Drop users if they exist'], true],
  ['Drop the users table', ['Write the manual'], false],
  ['Drop the orders table', ['Drop orders', 'Back it up'], false],
])('"%s" with %j is the same card: %s', (title, work, expected) => {
  const cardOf = (name, items) => read(`## S1 — ${name}\n${items.map((item) => `- [ ] ${item}\n`).join('')}`).cards[0];
  expect(isSameCard(markOf(cardOf('Drop the users table', ['Drop users', 'Back it up'])), cardOf(title, work))).toBe(
    expected,
  );
});
