import { expect, test } from 'vitest';
import { parseJsonc } from '../../src/base/files/data-files.ts';

test.each([
  ['', {}],
  ['// None.\n', {}],
  ['{ "a": "//b", /* c */ "d": [1,], }', { a: '//b', d: [1] }],
])('%j is read as a harness would read it', (text, value) => {
  expect(parseJsonc(text)).toStrictEqual(value);
});

test('a broken file gives no part of itself, and no key can hide', () => {
  expect(() => parseJsonc('{ "a": 1 "b": 2 }')).toThrow('CommaExpected');
  expect(Object.keys(parseJsonc('{ "__proto__": { "hooks": 1 } }'))).toEqual(['__proto__']);
});
