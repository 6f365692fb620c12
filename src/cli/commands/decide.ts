import type { About } from '../command.ts';
import { orderCommand } from '../order-command.ts';

export const about: About = {
  usage: '<title> [text...]',
  summary: 'Record a decision that every worker is held to',
  changes: true,
  examples: ['decide "Prices are integer cents" "Floating point loses cents in sums."'],
  page: 'memory.md',
};

export const run = orderCommand((title = '', words = '') => ({ type: 'decide', title, words }));
