import { expect, test } from 'vitest';
import { mount, openShop } from './mount.jsx';

test('a question announces itself once, and takes no key', async () => {
  const shop = await openShop();
  const screen = mount(shop);
  shop.ask(shop.outage);
  await screen.sees(/Needs you · S3 · Coder's model failed .* next try in 1 h \d+ min/);
  await screen.sees('! 1 question for you');
  await screen.press('down', 'enter', 'enter', 'y');
  expect(screen.ran).toEqual([]);
  expect(screen.host.alert.mock.calls).toEqual([["shop: S3: Coder's model failed"]]);
  expect(screen.host.setTitle).toHaveBeenLastCalledWith('(!) shop: needs you 2/6 · pitwall');
});

test('it is answered in place, with a note', async () => {
  const shop = await openShop();
  shop.ask(shop.outage);
  const screen = mount(shop);
  await screen.press('!', 'down');
  await screen.sees(/❯ Use the backup for this step +builtin local\/qwen3/);
  await screen.type('q is fine');
  await screen.press('enter');
  expect(screen.ran).toEqual([['answerQuestion', { id: 'Q2', option: 'backup', note: 'q is fine', resume: true }]]);
});

test('an open question stays as it is when it is settled elsewhere', async () => {
  const shop = await openShop();
  shop.ask(shop.outage);
  const screen = mount(shop);
  await screen.press('!', 'down');
  shop.ask({ ...shop.outage, id: 'Q9', kind: 'limit', options: ['skip', 'park'], outage: undefined });
  await screen.sees('settled meanwhile');
  await screen.sees('❯ Use the backup for this step');
});

test('several are listed, those that hold the work first, and a long one scrolls', async () => {
  const shop = await openShop();
  const text = Array.from({ length: 40 }, (_, index) => `fault ${index}.`).join('\n');
  const offer = {
    ...shop.outage,
    id: 'Q1',
    kind: 'offer',
    role: 'security',
    options: ['accept', 'decline'],
    outage: undefined,
  };
  shop.ask(offer, { ...offer, id: 'Q2', kind: 'limit', text, options: ['retry', 'skip'] });
  const screen = mount(shop);
  await screen.press('!');
  await screen.sees(/❯ ! Q2 .*The step keeps failing[\s\S]*○ Q1 .*A Security pass is on offer/);
  await screen.press('enter', ...Array(10).fill('pgdn'));
  await screen.sees(/fault 39\.[\s\S]*❯ Try again/);
});

test('nothing can be chosen on a screen too small to show it', async () => {
  const shop = await openShop();
  shop.ask(shop.outage);
  const screen = mount(shop, { width: 40, height: 10 });
  await screen.press('!', 'down', 'enter');
  await screen.sees('Too small: 40×10.');
  expect(screen.ran).toEqual([]);
});
