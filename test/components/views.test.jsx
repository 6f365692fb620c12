import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { journalPath } from '../../src/project/journal.ts';
import { paste } from './emulator.js';
import { mount, openShop } from './mount.jsx';

test('Runs lists the newest first, keeps its selection as runs come, and opens one', async () => {
  const shop = await openShop();
  const screen = mount(shop);
  await screen.press('3', 'down', 'down');
  await screen.sees(/● running .* \?[\s\S]*❯ .*← changes requested +2 min +42k +\$0\.20/);
  shop.note(0, { type: 'run-started', step: 'S4', run: 'r7', role: 'coder', slot: { harness: 'pi' } });
  await screen.sees('7 runs');
  await screen.press('enter');
  await screen.sees(/← changes requested.*\n.*Totals use parseFloat\./);
});

test('a long journal is added up after the first frame, and only its end is kept', async () => {
  const shop = await openShop();
  const run = { at: 1, text: '', step: 'S1', role: 'coder', slot: { harness: 'pi' }, summary: 'x'.repeat(100), ms: 0 };
  const entries = Array.from({ length: 8000 }, (_, index) => [
    { ...run, type: 'run-started', run: `old${index}` },
    { ...run, type: 'run-ended', run: `old${index}`, outcome: 'result', verdict: 'pass', usage: { cost: 0.5 } },
  ]);
  appendFileSync(
    journalPath(shop.project),
    entries
      .flat()
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(''),
  );
  const screen = mount(shop);
  expect(screen.text()).toContain('adding up…');
  await screen.press('3');
  await screen.sees(/\$4001\.84[\s\S]*the last 5\d{3} runs/);
});

test('Kanban puts each step where it stands', async () => {
  const shop = await openShop();
  const screen = mount(shop);
  const columnOf = (id) =>
    Math.floor(
      screen
        .text()
        .split('\n')
        .find((line) => line.includes(` ${id} `))
        .indexOf(id) / 20,
    );
  await screen.press('5');
  await screen.sees('Backlog 3');
  expect(['S4', 'S3', 'S2'].map(columnOf)).toEqual([0, 2, 4]);
  shop.ask(shop.outage);
  await screen.sees('Needs you 1');
  await screen.press('right', 'enter');
  await screen.sees('╭ S2 · Cart model');
});

test('Decisions shows authorizations beside the ADRs', async () => {
  const shop = await openShop();
  const date = `**Date:** ${new Date(2026, 2, 5, 14, 7).toISOString()}`;
  const file = '.pitwall/DECISIONS.md';
  shop.write(file, readFileSync(join(shop.project.dir, file), 'utf8').replace('**Answer:**', `${date}\n**Answer:**`));
  const screen = mount(shop);
  await screen.press('6');
  await screen.sees(/your authorization[\s\S]*Just this once\./);
  expect(screen.text()).toContain('Date: Mar 05 2026, 14:07');
  await screen.press('down');
  await screen.sees('Floating point loses cents');
});

test('Stats adds up by role, model, profile and step, and shows an unreported cost as unknown', async () => {
  const shop = await openShop();
  const run = { step: 'S4', run: 'r7', role: 'tester', slot: { harness: 'pi' } };
  shop.note(0, { type: 'run-ended', ...run, outcome: 'result', verdict: 'pass', summary: '', usage: {}, ms: 60_000 });
  const screen = mount(shop);
  await screen.press('7');
  await screen.sees(/Coder +15 min ━+ +314k ━+ +\$1\.53 ━+ +1 ━+/);
  await screen.sees(/pi +1 min ━+ +unknown +unknown +0/);
  await screen.sees(/standard +19 min .* \$1\.84\+/);
  await screen.sees(/S2 Cart model +5 min/);
});

test('Main shows the routing decisions, and a slash there starts a command', async () => {
  const screen = mount(await openShop());
  await screen.press('2');
  await screen.sees('The Reviewer asked for changes, so the Coder goes again.');
  await screen.type('/status');
  await screen.press('enter');
  expect(screen.ran).toEqual([['status']]);
  await screen.sees(/\/ status[\s\S]*Fine\./);
  await screen.press('tab');
  await screen.sees('Read the diff');
});

test('the prompt completes commands and steps, and remembers them', async () => {
  const screen = mount(await openShop());
  await screen.press('/', 's', 'k', 'tab');
  await screen.sees(/S4 +Discount codes/);
  await screen.press('s', '4', 'tab', 'enter', '/', 'up', 'backspace', '5', 'enter', '/');
  await screen.type(`note S3 don't "round up"`);
  await screen.press('enter');
  expect(screen.ran).toEqual([
    ['skip', 'S4'],
    ['skip', 'S5'],
    ['note', 'S3', "don't", 'round up'],
  ]);
});

test('the prompt splits its line as a shell does, and keeps one that has an open quote', async () => {
  const screen = mount(await openShop());
  await screen.type('/add X --gate="npm test\r');
  await screen.sees('A " is not closed.');
  await screen.type('"\r');
  expect(screen.ran).toEqual([['add', 'X', '--gate=npm test']]);
});

test('long output opens as a page', async () => {
  const screen = mount(await openShop(), { reply: 'one\ntwo\nthree\nfour\n' });
  await screen.press('/', ...'status', 'enter');
  await screen.sees(/╭ pitwall status [\s\S]*four/);
  await screen.press('esc');
  await screen.sees('╭ Steps');
});

test('a paste is never keys', async () => {
  const screen = mount(await openShop({ engine: false }));
  await screen.send(paste('s\nq\n'));
  await screen.sees('Pasted text is never taken as keys.');
  expect(screen.ran).toEqual([]);
  expect(screen.host.quit).not.toHaveBeenCalled();
});

test('the wheel scrolls the pane under it', async () => {
  const shop = await openShop();
  shop.print('r6', ...Array.from({ length: 50 }, (_, index) => ({ type: 'text', text: `line ${index}.` })));
  const screen = mount(shop);
  await screen.send('\x1b[<64;61;23M');
  await screen.sees('end follows again');
  await screen.send('\x1b[<65;6;23M');
  await screen.sees('╭ S4 · ');
});
