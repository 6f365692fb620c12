import { expect, test } from 'vitest';
import { card, makeProject } from '../support/project.js';

const files = {
  'src/price.py': 'def parse(text):\n    return text\n\n\nclass Cart:\n    def total_cents(self):\n        return 0\n',
  'tests/test_price.py': 'def test_parse():\n    pass\n',
  'web/cart.test.js': "describe('cart', () => {\n  it('adds up the lines', () => {});\n});\n",
  'app/(shop)/[id]/page one.tsx': 'export const Page = 1;\n',
  'docs/guide.md': '# Guide\n\n## Getting started\n',
  Makefile: 'all:\n',
};

const TRUE = [
  'src/price.py:1,5',
  'src/price.py:1, 5',
  'src/price.py:1-2, README.md:1',
  'src/price.py:1 and tests/test_price.py:2',
  ['src/price.py:1', 'README.md'],
  'tests/test_price.py::test_parse',
  'tests/test_price.py::TestAll::test_parse[euro]',
  'src/price.py:parse',
  'src/price.py:Cart.total_cents()',
  'src/price.py:1 (parse)',
  'src/price.py (lines 1-2)',
  'line 2 of src/price.py',
  'parse() in `src/price.py`.',
  '[the parser](src/price.py#L1-L2)',
  'https://example.invalid/shop/blob/main/src/price.py#L5',
  'docs/guide.md#getting-started',
  'web/cart.test.js > cart > adds up the lines',
  '"adds up the lines"',
  'test_parse',
  'Cart.total_cents',
  'parse',
  'price.py:6',
  'b/src/price.py:1',
  'src/',
  'tests',
  'tests/*.py',
  'Makefile:1; app/(shop)/[id]/page one.tsx:1',
  'O1',
  '[S1.O1] is green',
  'test -f README.md',
  '`true` exits 0',
  'python -m pytest tests/test_price.py::test_parse',
];

const FALSE = [
  'src/price.py:99',
  'src/price.py line 99',
  'src/price.py:render',
  'tests/test_price.py::test_render',
  'web/cart.test.js > cart > rounds the total',
  'src/missing.py:1, src/gone.py',
  'missing/',
  'render_total',
  'It is done, and the tests pass.',
  'return',
  'O2',
  'https://example.invalid/proof',
  '.pitwall/STEPS.md:1',
  '.',
  '',
];

/** One item for each ref. Gives what Main then tells the user. */
async function citing(refs) {
  const evidence = refs.map((ref, at) => ({ id: at % 2 ? `S1.D${at + 1}` : `d${at + 1}`, ref }));
  const cards = [card('S1', { todo: refs.map((_, at) => `Item ${at}`), gates: ['`test -f README.md`'] })];
  const config = { limits: { attempts: 1 }, gates: ['true'] };
  const project = makeProject({ cards, files, config, script: { coder: { result: { evidence } } } });
  await project.pitwall('run');
  return project;
}

test('any natural way to point at something that exists is evidence', async () => {
  const project = await citing(TRUE);
  expect(project.state.jobs?.[0].facts).toBeUndefined();
  expect(project.roles).toEqual(['coder', 'reviewer', 'tester']);
  expect(project.calls[1].assignment).toContain('src/price.py:6 (Cart.total_cents)');
});

test('a ref that points at nothing is refused, in whatever form', async () => {
  const project = await citing(FALSE);
  const refused = project.state.jobs[0].facts[0].observed.split('\n').map((line) => Number(/D(\d+)/.exec(line)[1]));
  expect(FALSE.filter((_, at) => !refused.includes(at + 1))).toEqual([]);
});

test('the Reviewer gets every entry for an ID, and is told of a part that points at nothing', async () => {
  const evidence = [
    { id: 'S1.D1', ref: 'src/price.py:1, src/gone.py:3' },
    { id: 'S1.D1', ref: 'docs/guide.md' },
  ];
  const project = makeProject({ files, script: { coder: { result: { evidence } } } });
  await project.pitwall('run');
  expect(project.calls[1].assignment).toMatch(/In part it is neither a file.*\n- S1.D1: docs\/guide.md/);
});
