import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { quotedForShell } from '../../src/base/text.ts';
import { splitLine } from '../../src/commands/split-line.ts';

test.each([
  'add Total --gate="npm test" --target=\'src/a b.ts\'',
  String.raw`add a\ b "say \"hi\" \\ \$5 \n" 'it'\''s' \'90s`,
  `add "" '' a""b "one"'two'-three`,
  '  note \t S1   "two\nlines"  ',
])('%s is split as sh splits it', (line) => {
  const words = execFileSync('sh', ['-c', String.raw`printf '%s\0' ${line}`], { encoding: 'utf8' }).split('\0');
  expect(splitLine(line)).toEqual(words.slice(0, -1));
});

test.each([
  "note 1.1 don't do that",
  "note 1.1 don't touch the users' files, it's José's",
  'note S1 fix #3 (soon); a && b | c > d $HOME $(id) `id` *.ts ~',
  String.raw`note S1 match \d+ in C:\Users`,
])('the free text of %s is kept', (line) => {
  expect(splitLine(line).join(' ')).toBe(line);
});

test('an apostrophe does not close a quote', () => {
  expect(splitLine("note S1 'don't do that'")).toEqual(['note', 'S1', "don't do that"]);
});

test.each(['add x --gate="npm test', "add x --gate='npm test", "note S1 'don't", String.raw`add "a\"`])(
  '%s is refused for its open quote',
  (line) => {
    expect(() => splitLine(line)).toThrow(UsageError);
    expect(() => splitLine(line)).toThrow(/^A ["'] is not closed/);
  },
);

test("a leading slash or the program's name is left out", () => {
  expect(['/skip S1', ' pitwall skip S1', '/', ''].map(splitLine)).toEqual([['skip', 'S1'], ['skip', 'S1'], [], []]);
});

test('a command line that Pitwall shows gives back its words', () => {
  const word = fc.string({ unit: fc.constantFrom(...'a1é \'"\\$=-\n') });
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitLine(quotedForShell(['pitwall', 'add', ...words]))).toEqual(['add', ...words]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
