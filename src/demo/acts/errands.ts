import { type Act, read, shell, submit, turn } from '../scene.ts';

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
