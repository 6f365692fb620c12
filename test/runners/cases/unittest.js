import { CUT, NONE, WHOLE } from '../gate.js';

const only = (body) => ({ 'test_a.py': `import os, unittest\nclass Till(unittest.TestCase):\n${body}\n` });
const mixed = only(`  def test_adds(self):
    "Adds up."
  def test_rounds(self):
    for n in (1, 2):
      with self.subTest(n=n): self.fail()
  @unittest.skip("later")
  def test_later(self): pass
  @unittest.expectedFailure
  def test_known(self): self.fail()`);
const command = 'python3 -m unittest';
const counted = { ...WHOLE, runners: ['unittest'], ran: 2, failed: ['test_a.Till.test_rounds'], allNamed: false };

export const unittest = {
  'names the failures': { files: mixed, command, report: counted },
  'names all when verbose': {
    files: mixed,
    command: `${command} -v`,
    report: { ...counted, allNamed: true, passed: ['test_a.Till.test_adds'] },
  },
  'no file': { command, report: NONE },
  'all skipped': { files: mixed, command: `${command} -q -k later`, report: NONE },
  'an exit half way': {
    files: only('  def test_a(self): pass\n  def test_b(self): os._exit(0)'),
    command,
    report: CUT,
    exit: 0,
  },
  'a module that does not load': {
    files: { 'test_a.py': 'import missing' },
    command,
    report: { ran: 1, finished: true, failuresExplained: false },
  },
  'stopping at a failure': { files: mixed, command: `${command} -f`, report: { failuresExplained: false } },
};
