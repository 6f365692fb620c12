import { type Act, pass, read, runTest, testFile, turn, withTodos, write } from '../scene.ts';

const SOURCE = 'src/format.js';
const TEST = 'test/format.test.js';
const EDGES = 'test/format-edges.test.js';
const IMPORT = "import { formatPrice } from '../src/format.js';";
const PLAN = ['See how the cart holds money', 'Write formatPrice', 'Test it'];

const CODE = `const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export function formatPrice(cents) {
  return dollars.format(cents / 100);
}
`;

const CHECKS = `test('shows two decimals and groups thousands', () => {
  assert.equal(formatPrice(1250), '$12.50');
  assert.equal(formatPrice(123400), '$1,234.00');
});`;

const EDGE_CHECKS = `test('shows a refund with its minus sign first', () => {
  assert.equal(formatPrice(-450), '-$4.50');
});`;

export const cleanStep: Act = {
  Coder: (cue) =>
    withTodos(PLAN, [
      turn('I will see how the cart holds money before adding to it.', read('src/cart.js')),
      turn(
        'Whole cents throughout. Intl.NumberFormat already knows about decimals and separators, so this stays small.',
        write(SOURCE, CODE),
      ),
      turn('Now a test for both.', write(TEST, testFile(IMPORT, CHECKS)), runTest(TEST)),
      turn(
        'It passes.',
        pass(cue, `${SOURCE}:3`, 'formatPrice turns cents into dollars with Intl.', 'Show prices as money'),
      ),
    ]),
  Reviewer: (cue) => [
    turn('Reading the change against the card.', read(SOURCE), read(TEST)),
    turn(
      'The standard library does the formatting, and cents become dollars only for display. Nothing to change.',
      pass(cue, `${SOURCE}:1`, 'Intl does all of the formatting.'),
    ),
  ],
  Tester: (cue) => [
    turn(
      'Nothing covers a refund yet, so I will try one.',
      write(EDGES, testFile(IMPORT, EDGE_CHECKS)),
      runTest(EDGES),
    ),
    turn('A refund reads "-$4.50", as the card asks.', pass(cue, `${EDGES}:5`, 'A refund shows its minus sign first.')),
  ],
};
