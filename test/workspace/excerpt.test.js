import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { failingLines } from '../../src/workspace/logs.ts';

function excerptOf(text) {
  const folder = mkdtempSync(join(tmpdir(), 'pitwall-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'log'), text);
  return failingLines(join(folder, 'log'), '/lane');
}

const noise = (line) => Array.from({ length: 3000 }, (_, index) => line.replace('N', index)).join('\n');

test.each([
  ['TAP', 'not ok 3 - rounds\n  expected: 4\n  actual: 5'],
  ['vitest', ' FAIL  test/a.test.js > rounds\nAssertionError: expected 5 to be 4'],
  ['mocha', '  1) rounds:\n     expected 5 to equal 4'],
  ['pytest', '>       assert rounds(4.4) == 4\nE       assert 5 == 4'],
  ['eslint', 'src/a.js\n  214:28  error  Extra semicolon  semi'],
  ['go', '--- FAIL: TestRounds (0.00s)\n    a_test.go:9: got 5'],
  ['cargo', "thread 'rounds' panicked at src/lib.rs:9:5:\n  left: 5"],
  ['tsc', "src/a.ts(3,1): error TS2322: Type 'string' is wrong."],
  ['a script', 'the totals check failed'],
])("%s's failing lines are found in the middle of a long log", (_, failure) => {
  const excerpt = excerptOf([noise('ok N - handles an error'), failure, noise('line N'), 'The end'].join('\n'));
  expect(excerpt).toContain(failure);
  expect(excerpt).toMatch(/The end$/);
  expect(excerpt).not.toContain('handles an error');
});

test('an error that is logged again and again does not crowd out the failure', () => {
  expect(excerptOf([noise('Error: retry N'), 'not ok 1 - rounds', noise('line N')].join('\n'))).toContain(
    'not ok 1 - rounds',
  );
});

test('colours, the lane and the length of a line stay out of it', () => {
  const excerpt = excerptOf(`\x1b[31mFAIL\x1b[0m /lane/test/a.js\n${'x'.repeat(1e6)}`);
  expect(excerpt.startsWith('FAIL test/a.js\n')).toBe(true);
  expect(excerpt.length).toBeLessThan(300);
});

test('a short log is given whole and in order', () => {
  const log = '> eslint .\nindex.js\n✖ 1 problem\nfixable';
  expect(excerptOf(log)).toBe(log);
});
