import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { moveCard, removeCard } from '../../src/memory/rearrange.ts';
import { parsePlan } from '../../src/memory/steps.ts';
import { plans } from './plans.js';
import { problemOf, RUNS, SEED } from './support.js';

const read = (text) => parsePlan(text, 'STEPS.md').cards;
const waits = (text) => read(text).map(({ id, dependsOn }) => `${id}<${dependsOn.toSorted().join()}`);
const plan = (...cards) =>
  `# Plan\n\n${cards.map((body, at) => `## S${at + 1} — Card\n${body}- [ ] Do it`).join('\n\n')}\n`;
const CHAIN = plan('', '', '', '');

test('a move writes out the waits that hung on the order, and no others', () => {
  const { text, edited } = moveCard(CHAIN, { id: 'S4', to: 'before', other: 'S3' });
  expect(waits(text)).toEqual(['S1<', 'S2<S1', 'S4<S3', 'S3<S2']);
  expect(edited).toEqual(['S4', 'S3']);
  expect(text).toMatch(
    /^# Plan\n\n## S1[^*]*## S4 — Card\n\*\*Depends on:\*\* S3\n\n- \[ \] Do it\n\n## S3[\s\S]*it\n$/,
  );
});

test.each([
  [{ id: 'S3', to: 'before', other: 'S2' }, ['S1<', 'S3<S1', 'S2<S1', 'S4<S2,S3']],
  [{ id: 'S3', to: 'before', other: 'S1' }, ['S3<', 'S1<', 'S2<S1', 'S4<S1,S2,S3']],
  [{ id: 'S1', to: 'after', other: 'S3' }, ['S2<', 'S3<S2', 'S1<', 'S4<S1,S3']],
])('unlinking ends only the waits that %o turns round', (move, expected) => {
  expect(waits(moveCard(CHAIN, { ...move, unlink: true }).text)).toEqual(expected);
});

test('a range keeps its cards, and its line keeps its label', () => {
  const { text } = moveCard(plan('', '', '', 'Blocked by: S1–S2\n\n'), { id: 'S3', to: 'after', other: 'S1' });
  expect(text).toContain('\nBlocked by: S1, S2\n');
});

test("a wait that stands in the user's words is added to, and never rewritten", () => {
  const remarked = plan('', '', '**Depends on:** S2 (for its parser)\n\n');
  expect(moveCard(remarked, { id: 'S3', to: 'before', other: 'S2' }).text).toContain('S2 (for its parser)');
  expect(() => moveCard(remarked, { id: 'S3', to: 'before', other: 'S2', unlink: true })).toThrow('words of yours');
});

test('a card that would swallow its neighbours stays where it is', () => {
  expect(() => moveCard(`${CHAIN}\n\`\`\`\nleft open`, { id: 'S4', to: 'before', other: 'S2' })).toThrow(UsageError);
});

test('what waited for a removed card waits for what that did', () => {
  const { text, changed } = removeCard(CHAIN, 'S2', read);
  expect(waits(text)).toEqual(['S1<', 'S3<S1', 'S4<S3']);
  expect([...changed]).toEqual([['S3', ['S1']]]);
});

test('in any plan, a move keeps every word, wait and line ending, or is refused', () => {
  const usable = plans.filter((text) => !problemOf(() => read(text)) && read(text).length > 1);
  const words = (text) =>
    text
      .split(/\r?\n/)
      .map((line) => line.trim())
      .filter((line) => line && !/depend/i.test(line))
      .sort();
  let moves = 0;
  fc.assert(
    fc.property(usable, fc.nat(), fc.nat(), fc.constantFrom('before', 'after'), (text, a, b, to) => {
      const [id, other] = [a, b].map((pick) => read(text).at(pick % read(text).length).id);
      let moved;
      try {
        moved = moveCard(text, { id, to, other }).text;
      } catch (error) {
        return void expect(error).toBeInstanceOf(UsageError);
      }
      moves++;
      expect(waits(moved).sort()).toEqual(waits(text).sort());
      expect(words(moved)).toEqual(words(text));
      expect(text.includes('\r\n') ? /(?<!\r)\n/.test(moved) : moved.includes('\r')).toBe(false);
    }),
    { seed: SEED, numRuns: RUNS },
  );
  expect(moves).toBeGreaterThan(RUNS * 0.8);
});
