import { NONE, WHOLE } from '../gate.js';

const command = 'vitest run --globals';
const mixed = {
  'a.test.js': `test('adds', () => {}); test.skip('later'); test.todo('unwritten');
    describe('tax', () => { test('rounds', () => { expect.soft(1).toBe(2); expect.soft(1).toBe(3); }); });`,
  'b.test.js': `test('adds', () => console.log('ok  \\ttill\\t0.01s'))`,
};
const counted = { ...WHOLE, runners: ['Vitest'], ran: 3, failed: ['a.test.js > tax > rounds'], allNamed: false };
const named = { ...counted, allNamed: true, passed: ['a.test.js > adds', 'b.test.js > adds'] };

export const vitest = {
  'names the failures': { files: mixed, command, env: { FORCE_COLOR: '1' }, report: counted },
  'names all when verbose': { files: mixed, command: `${command} --reporter=verbose`, report: named },
  'takes the names from its JUnit file': {
    files: mixed,
    command: `${command} --reporter=default --reporter=junit --outputFile=out/unit.xml`,
    report: named,
  },
  TAP: { files: mixed, command: `${command} --reporter=tap`, report: { ...named, runners: ['TAP'] } },
  'no file': { command: `${command} --passWithNoTests`, report: NONE, exit: 0 },
  'a filter that matches nothing': { files: mixed, command: `${command} -t refund`, report: NONE, exit: 0 },
  'a file that does not load': {
    files: { 'a.test.js': `import './missing.js'` },
    command,
    report: { finished: true, failed: ['a.test.js'], failuresExplained: false },
  },
  'an error outside the tests': {
    files: {
      'a.test.js': `test('a', async () => { Promise.reject(new Error('late')); await new Promise((go) => setTimeout(go, 9)); })`,
    },
    command,
    report: { ran: 1, failed: [], failuresExplained: false },
  },
  bail: {
    files: { 'a.test.js': `test('a', () => { throw 1; }); test('b', () => {})` },
    command: `${command} --bail 1`,
    report: { failed: ['a.test.js > a'], failuresExplained: false },
  },
};
