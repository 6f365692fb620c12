// The sample project as it stands before the demo starts.

const PLAN = `# Corner shop

A shop's cart and prices in plain JavaScript. Money is always a whole number of cents.

## S1 — Show prices as money

**Goal:** \`formatPrice(1250)\` gives "$12.50".
**Target files:**
- src/format.js

**Do:**
- [ ] [S1.D1] Add \`formatPrice\`, with two decimals and a thousands separator.

### Objective gates
- [ ] [S1.O1] A refund shows its minus sign before the currency.

### Judgment gates
- [ ] [S1.J1] No hand-written number formatting.

## S2 — Read prices as people type them

**Goal:** \`parsePrice\` reads "$12.50" and "12,50 €" as 1250 cents.
**Target files:**
- src/parse.js

**Do:**
- [ ] [S2.D1] Read a price with a decimal point.
- [ ] [S2.D2] Accept a decimal comma.

### Objective gates
- [ ] [S2.O1] Text that is no price is refused.

### Judgment gates
- [ ] [S2.J1] No floating-point money.

## S3 — Take discount codes

**Goal:** \`total(cart, "SPRING15")\` takes 15% off.
**Target files:**
- src/discount.js

**Do:**
- [ ] [S3.D1] Take a known code's percentage off the subtotal.
- [ ] [S3.D2] Refuse an unknown code.

### Objective gates
- [ ] [S3.O1] A cart without a code costs its subtotal.

### Judgment gates
- [ ] [S3.J1] Every total is a whole number of cents.
`;

const SETTINGS = `version: 1
gates: [node --test]
models:
  main:
    primary: { harness: builtin, model: demo/scripted }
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
