// The sample project as it stands before the demo starts.

const PLAN = `# Corner shop

A shop's cart and prices in plain JavaScript. Money is always a whole number of cents.
`;

const SETTINGS = `version: 1
gates: [node --test]
models:
  main:
    primary: { harness: builtin, model: demo/scripted }
  reviewer:
    primary: { harness: builtin, model: other/critic }
    backup: { harness: builtin, model: demo/scripted }
`;

const CART = `export function addItem(cart, name, cents, quantity = 1) {
  return [...cart, { name, cents, quantity }];
}

export function subtotal(cart) {
  return cart.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}
`;

export const testFile = (imports: string, tests: string): string => `import assert from 'node:assert/strict';
import { test } from 'node:test';
${imports}

${tests}
`;

const CART_TEST = testFile(
  "import { addItem, subtotal } from '../src/cart.js';",
  `test('adds up every line of the cart', () => {
  const cart = addItem(addItem([], 'Tea', 450, 2), 'Honey', 725);
  assert.equal(subtotal(cart), 1625);
});`,
);

export const SHOP: Record<string, string> = {
  'package.json': `${JSON.stringify({ name: 'corner-shop', private: true, type: 'module' }, null, 2)}\n`,
  'AGENTS.md': 'Use only the standard library. Tests go in test/ and run with `node --test`.\n',
  'src/cart.js': CART,
  'test/cart.test.js': CART_TEST,
  '.pitwall/STEPS.md': PLAN,
  '.pitwall/DECISIONS.md': '# Decisions\n',
  '.pitwall/config.yaml': SETTINGS,
  '.pitwall/.gitignore': 'STATE.yaml\n',
};
