import { CUT, NONE, WHOLE } from '../gate.js';

const project = (files) => ({ 'package.json': '{}', ...files });
const mixed = project({
  'a.test.js': `test('adds', () => {}); test.skip('later', () => {}); test.todo('unwritten');
    describe('tax', () => { test('rounds', () => { throw 'no'; }); });`,
  'b.test.js': `test('adds', () => console.log('hello'))`,
});
const counted = { ...WHOLE, runners: ['Jest'], ran: 3, failed: ['a.test.js > tax > rounds'], allNamed: false };

export const jest = {
  'names the failures': { files: mixed, command: 'jest --colors', report: counted },
  'names all when verbose': {
    files: mixed,
    command: 'jest --verbose',
    report: { ...counted, allNamed: true, passed: ['a.test.js > adds', 'b.test.js > adds'] },
  },
  'no file': { files: project(), command: 'jest --passWithNoTests', report: NONE, exit: 0 },
  'a filter that matches nothing': { files: mixed, command: 'jest -t refund', report: NONE, exit: 0 },
  'an exit half way': {
    files: project({ 'a.test.js': `test('a', () => process.exit(0))` }),
    command: 'jest',
    report: CUT,
  },
  'a file that does not load': {
    files: project({ 'a.test.js': `require('./missing')` }),
    command: 'jest',
    report: { finished: true, failed: ['a.test.js'], failuresExplained: false },
  },
  bail: { files: mixed, command: 'jest --bail -i --no-cache', report: { failuresExplained: false } },
};
