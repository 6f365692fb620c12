import { CUT, NONE, WHOLE } from '../gate.js';

const only = (body) => ({ 'tests/test_a.py': `import os, subprocess, pytest\n${body}\n` });
const mixed = only(`def test_adds(): pass
@pytest.mark.parametrize("sum", ["1 - 1"])
def test_rounds(sum): assert 0
@pytest.mark.skip
def test_later(): pass
@pytest.mark.xfail
def test_known(): assert 0
def test_last(): pass`);
const named = {
  ...WHOLE,
  runners: ['pytest'],
  ran: 3,
  passed: ['tests/test_a.py::test_adds', 'tests/test_a.py::test_last'],
  failed: ['tests/test_a.py::test_rounds[1 - 1]'],
};
const counted = { ...named, passed: [], allNamed: false };
const exits = (how) => only(`def test_a(): pass\ndef test_b(): ${how}\ndef test_c(): assert 0`);
const nested = {
  ...only(`def test_a():\n  subprocess.run(["pytest", "inner.py"])\n  assert 0`),
  'inner.py': 'def test_inner(): assert 0',
};
const both = (title, each) => ({ [title]: each, [`${title}, unasked`]: { ...each, asks: false } });

export const pytest = {
  'quiet and redirected': { files: mixed, command: 'pytest -qq -W error > out', report: named, exit: 1 },
  "with the user's own JUnit file": {
    files: { ...mixed, 'pytest.ini': '[pytest]\naddopts = --junitxml=junit.xml' },
    command: 'pytest -q; test -s junit.xml',
    report: named,
    exit: 0,
  },
  'with PYTHONPATH reset': { files: mixed, command: 'PYTHONPATH=src pytest -q', report: counted },
  'verbose, unasked': { files: mixed, command: 'pytest -v', asks: false, report: named },
  'only collecting': { files: mixed, command: 'pytest --collect-only' },
  ...both('a filter that matches nothing', { files: mixed, command: 'pytest -k refund', report: NONE }),
  ...both('all skipped', { files: mixed, command: 'pytest -q -k later', report: NONE, exit: 0 }),
  ...both('os._exit', { files: exits('os._exit(0)'), command: 'pytest', report: CUT, exit: 0 }),
  ...both('pytest.exit', { files: exits('pytest.exit("done", 0)'), command: 'pytest -q', report: CUT, exit: 0 }),
  ...both('stopping at a failure', {
    files: mixed,
    command: 'pytest -x',
    report: { finished: true, ran: 2, failuresExplained: false },
  }),
  ...both('a module that does not load', {
    files: only('import missing'),
    command: 'pytest',
    report: { finished: true, failed: ['tests/test_a.py'], failuresExplained: false },
  }),
  ...both('a test that starts pytest', {
    files: nested,
    command: 'pytest',
    report: { ...WHOLE, ran: 1, failed: ['tests/test_a.py::test_a'] },
  }),
};
