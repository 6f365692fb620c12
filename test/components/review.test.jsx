import { expect, test } from 'vitest';
import { openReview } from '../review/staged.js';
import { mount } from './mount.jsx';

test('at 80×24 the review opens on the doubted step and its diff, takes a comment, and r goes on', async () => {
  const shop = await openReview();
  const screen = mount(shop, { width: 80, height: 24 });
  await screen.sees('2 steps to review, 1 of which needs an eye. Press 8.');
  await screen.press('8');
  await screen.sees(/! S2 Cart model +1 doubt[\s\S]*Reviewer doubts: An empty cart[\s\S]*❯ +1 \+ export const cart/);
  await screen.press('c');
  await screen.sees(/export const cart[\s\S]*Comment on src\/cart\.ts:1/);
  await screen.type('Why');
  await screen.press('enter', 'r');
  await screen.sees(/╭ S1 · Project skeleton[\s\S]*parseFloat/);
  const place = { path: 'src/cart.ts', line: 1, code: 'export const cart = [];', on: shop.second };
  expect(screen.ran).toEqual([
    ['saveComment', { step: 'S2', place, text: 'Why' }],
    ['markReviewed', { commits: [shop.second], reviewed: true }],
  ]);
});

test('what is typed straight after c is the comment, also while git is asked whose line it is', async () => {
  const screen = mount(await openReview());
  await screen.press('8', 'a');
  await screen.sees(/All that is new[\s\S]*❯ +\d+ \+/);
  await screen.type('crename');
  await screen.sees(/Comment on .*\n.*❯ rename/);
});
