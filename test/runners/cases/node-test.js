import { CUT, NONE, WHOLE } from '../gate.js';

const file = (body) => `const { test, describe, before } = require('node:test');\n${body}\n`;
const only = (body) => ({ 'test/a.test.js': file(body) });
const mixed = {
  'test/a.test.js': file(`test('adds', () => {}); test('adds', () => {});
    describe('tax', () => { test('rounds', () => { throw new Error('ok 9'); }); test.skip('later'); });
    test('unwritten', { todo: true }, () => { throw new Error('no'); });`),
  'test/b.test.js': file(`test('adds', () => console.log('ok 7 - not a test'))`),
  'test/helper.js': '',
};
const named = {
  ...WHOLE,
  runners: ['node:test'],
  ran: 4,
  passed: ['test/a.test.js > adds', 'test/a.test.js > adds (2)', 'test/b.test.js > adds'],
  failed: ['test/a.test.js > tax > rounds'],
};
const printed = { ...named, passed: ['adds', 'adds (2)', 'adds (3)'], failed: ['tax > rounds'] };
const passing = only(`test('adds', () => {})`);
const one = { ...WHOLE, ran: 1, passed: ['test/a.test.js > adds'] };

export const nodeTest = {
  'names each test by its file': { files: mixed, command: 'node --test', report: named, exit: 1 },
  'with a reporter of its own, redirected': {
    files: mixed,
    command: 'node --test --test-reporter=dot > out',
    report: named,
  },
  'with a JUnit file too': {
    files: mixed,
    command: 'node --test --test-reporter=junit --test-reporter-destination=junit.xml',
    report: named,
  },
  'TAP alone': { files: mixed, command: 'node --test --test-reporter=tap', asks: false, report: printed },
  'spec alone': { files: mixed, command: 'node --test --test-reporter=spec', asks: false, report: printed },
  'a file that is run by itself': {
    files: passing,
    command: 'node test/a.test.js',
    report: { ...one, passed: ['adds'] },
  },
  'no file': { command: 'node --test', report: NONE },
  'a filter that matches nothing': { files: passing, command: 'node --test --test-name-pattern=refund', report: NONE },
  'a filter that matches nothing, unasked': {
    files: passing,
    command: 'node --test --test-name-pattern=refund',
    asks: false,
    report: NONE,
  },
  'an exit half way': {
    files: only(`test('a', () => {}); test('b', () => process.exit(0)); test('c', () => { throw 1; })`),
    command: 'node --test',
    report: CUT,
    exit: 0,
  },
  'an exit before the first test': {
    files: { ...passing, 'test/b.test.js': file('process.exit(0)') },
    command: 'node --test',
    report: CUT,
  },
  'a forced exit': {
    files: only(`test('adds', () => { setInterval(() => {}, 1000); })`),
    command: 'node --test --test-force-exit',
    report: one,
  },
  'a file that does not load': {
    files: only(`require('./missing')`),
    command: 'node --test',
    report: { finished: true, failed: ['test/a.test.js'], failuresExplained: false },
  },
  'a hook that fails': {
    files: only(`describe('tax', () => { before(() => { throw 1; }); test('rounds', () => {}); })`),
    command: 'node --test',
    report: { finished: true, failuresExplained: false },
  },
  'an error after its test': {
    files: only(
      `test('a', () => { throw 1; }); test('b', () => { setTimeout(() => { throw new Error('late'); }, 20); })`,
    ),
    command: 'node --test',
    report: { failuresExplained: false },
  },
  "the user's options, other commands and a reader of the output": {
    files: only(`test('adds', () => require('node:assert').equal(process.env.NODE_OPTIONS, '--no-deprecation'))`),
    env: { NODE_OPTIONS: '--no-deprecation' },
    command: `node -e 0 && node --test | grep 'pass 1'`,
    report: one,
    exit: 0,
  },
  'a test that starts the runner again': {
    files: {
      ...only(
        `test('adds', () => { require('node:child_process').execSync('env -u NODE_TEST_CONTEXT node --test --test-reporter=tap inner.js', { stdio: 'inherit' }); })`,
      ),
      'inner.js': file(`test('inner', () => {})`),
    },
    command: 'node --test',
    report: one,
    exit: 0,
  },
  'with coverage': {
    files: passing,
    command: `node --test --experimental-test-coverage > out && ! grep node-test out`,
    report: one,
    exit: 0,
  },
  'a second run that drops the request': {
    files: { ...passing, 'other.js': file(`test('other', () => { throw 1; })`) },
    command: 'node --test; NODE_OPTIONS= node --test other.js',
    report: { ...one, ran: 2, failed: ['other'] },
  },
};
