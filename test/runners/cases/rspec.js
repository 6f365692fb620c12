import { CUT, NONE, WHOLE } from '../gate.js';

const only = (body) => ({ 'spec/till_spec.rb': `RSpec.describe 'Till' do\n${body}\nend\n` });
const mixed = only(`it('rounds') { expect(1).to eq 2 }\nit('adds "all"') {}\nxit('later') {}`);
const named = {
  ...WHOLE,
  runners: ['RSpec'],
  ran: 2,
  passed: ['spec/till_spec.rb > Till adds "all"'],
  failed: ['spec/till_spec.rb > Till rounds'],
};

export const rspec = {
  'names each example': { files: mixed, command: 'rspec', report: named, exit: 1 },
  "with the user's own format": {
    files: {
      ...mixed,
      '.rspec': '--require ./mine.rb --format documentation --out out',
      'mine.rb': 'File.write("loaded", "1")',
    },
    command: 'rspec; grep -q adds out && test -s loaded',
    report: named,
    exit: 0,
  },
  unasked: { files: mixed, command: 'rspec', asks: false, report: { ...named, passed: [], allNamed: false } },
  'a filter that matches nothing': { files: mixed, command: 'rspec -e refund', report: NONE, exit: 0 },
  'all skipped': { files: mixed, command: 'rspec -e later', report: NONE },
  'an exit half way': { files: only(`it('a') {}\nit('b') { exit 0 }`), command: 'rspec', report: CUT, exit: 0 },
  'a hard exit': { files: only(`it('a') { exit! 0 }`), command: 'rspec', report: CUT, exit: 0 },
  'stopping at a failure': {
    files: mixed,
    command: 'rspec --fail-fast',
    report: { finished: true, failuresExplained: false },
  },
  'a file that does not load': {
    files: only('missing'),
    command: 'rspec',
    report: { failed: ['outside of examples'], failuresExplained: false },
  },
};
