import type { WorkerResult } from '../../base/contract.ts';
import { type Act, read, shell, submit, turn } from '../scene.ts';

export const WISH = 'Let the shop show prices, read them as people type them, and take discount codes.';

const QUESTIONS = [
  { question: 'Customers may type "12,50 €". Is a comma a decimal mark?', recommended: 'Yes, as well as the point.' },
  { question: 'What should an unknown discount code do?', recommended: 'Be refused, so that a typo is noticed.' },
];

const CARDS: WorkerResult['cards'] = [
  {
    id: 'S1',
    title: 'Show prices as money',
    goal: '`formatPrice(1250)` gives "$12.50".',
    targets: ['src/format.js'],
    do: ['Add `formatPrice`, with two decimals and a thousands separator.'],
    gates: [{ check: 'A refund shows its minus sign before the currency.' }],
    judgments: ['No hand-written number formatting.'],
  },
  {
    id: 'S2',
    title: 'Read prices as people type them',
    goal: '`parsePrice` reads "$12.50" and "12,50 €" as 1250 cents.',
    targets: ['src/parse.js'],
    do: ['Read a price with a decimal point.', 'Accept a decimal comma.'],
    gates: [{ check: 'Text that is no price is refused.' }],
    judgments: ['No floating-point money.'],
  },
  {
    id: 'S3',
    title: 'Take discount codes',
    goal: '`total(cart, "SPRING15")` takes 15% off.',
    targets: ['src/discount.js'],
    do: ["Take a known code's percentage off the subtotal.", 'Refuse an unknown code.'],
    gates: [{ check: 'A cart without a code costs its subtotal.' }],
    judgments: ['Every total is a whole number of cents.'],
  },
];

export const planning: Act = {
  Architect: ({ section }) =>
    section('What the user has answered')
      ? [
          turn(
            'That settles it. Three small steps, each with something that a Tester can try.',
            submit({ summary: 'Show prices, read them, then take discounts off.', cards: CARDS }),
          ),
        ]
      : [
          turn('First, what the shop has already.', read('src/cart.js'), read('test/cart.test.js')),
          turn(
            'A cart in whole cents, and nothing about prices yet. Two things would change the plan.',
            submit({ summary: 'Two questions before I propose.', questions: QUESTIONS }),
          ),
        ],
};

const NOTES = `The shop now handles prices.

- \`formatPrice\` shows cents as dollars, refunds included.
- \`parsePrice\` reads "$12.50" and "12,50 €", and refuses anything else.
- \`total\` takes a discount code, and never charges part of a cent.`;

const SCRIPTED = `I am scripted here, so this is my one answer. With a real model I read the plan, the decisions, recent events and the code, and explain.

I change nothing myself. I propose commands, such as this one, and each runs only on your yes.`;

export const releasing: Act = {
  Security: () => [
    turn('Only typed prices and codes come from outside.', read('src/cart.js')),
    turn('Neither reaches a command or a query.', submit({ summary: 'No input reaches anything that it could harm.' })),
  ],
  Tester: () => [
    turn(
      'The gates are green. I will run everything once more, as a newcomer would.',
      shell('node --test --test-reporter=dot'),
    ),
    turn('All of it holds together.', submit({ summary: 'Every test passes in a fresh checkout.' })),
  ],
  Author: () => [
    turn('The commits tell what is new, and the code how it is used.', read('src/discount.js')),
    turn('Here are the notes.', submit({ summary: 'Three things that a user can now do.', report: NOTES })),
  ],
};

const COMMANDS = [
  { argv: ['decide', 'Money is whole cents', 'Floating point loses cents.'], why: 'Every worker is then held to it.' },
];

export const talking: Act = {
  Main: () => [
    turn('Let me look.', read('src/cart.js')),
    turn('', submit({ summary: 'I am scripted.', report: SCRIPTED, commands: COMMANDS })),
  ],
};
