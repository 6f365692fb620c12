import { truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runDir } from '../../src/base/project.ts';
import { paste } from './emulator.js';
import { mount, openShop } from './mount.jsx';

const lines = (from, to) =>
  Array.from({ length: to - from }, (_, index) => ({ type: 'text', text: `line ${from + index}.` }));

test('Tab goes to the live worker and back', async () => {
  const screen = mount(await openShop());
  await screen.press('up', 'tab');
  await screen.sees(/\$ +npm test -- price +1\.8 s ✓/);
  await screen.sees(/✓ Read the diff[\s\S]*● Check the rounding/);
  await screen.sees('22k tokens · cost unknown');
  await screen.press('tab');
  await screen.sees('❯ ✓ S2');
});

test('a figure that the harness did not report is unknown', async () => {
  const shop = await openShop();
  writeFileSync(join(runDir(shop.project, 'r6'), 'stdout'), '');
  const screen = mount(shop, { width: 120 });
  await screen.press('tab');
  await screen.sees(/Cost +unknown[\s\S]*Input +unknown[\s\S]*Output +unknown[\s\S]*Context +unknown/);
});

test('stays where the user scrolled while output comes, and follows again at the end', async () => {
  const shop = await openShop();
  shop.print('r6', ...lines(0, 100));
  const screen = mount(shop);
  await screen.press('tab', 'pgup', 'pgup');
  await screen.sees('end follows again');
  const [before] = screen.text().match(/line \d+\./);
  shop.print('r6', ...lines(100, 200), { type: 'usage', usage: { inputTokens: 77_000, outputTokens: 0 } });
  await screen.sees('453k tokens');
  expect(screen.text().match(/line \d+\./)[0]).toBe(before);
  await screen.press('end');
  await screen.sees('line 199.');
});

test('for a screen reader, new output waits for a key', async () => {
  const shop = await openShop();
  const screen = mount(shop, { calm: true });
  await screen.press('tab');
  const advance = vi.spyOn(screen.dashboard.journal, 'advance');
  // The first may still be the answer to Tab.
  await vi.waitUntil(() => advance.mock.calls.length > 1, { timeout: 60_000 });
  const held = screen.dashboard.getState().outputs;
  shop.print('r6', ...lines(0, 10));
  advance.mockClear();
  await vi.waitUntil(() => advance.mock.calls.length > 1, { timeout: 60_000 });
  expect(screen.dashboard.getState().outputs).toBe(held);
  await screen.press('end');
  await screen.sees('line 9.');
});

test('finds text, and says when it is not there', async () => {
  const shop = await openShop();
  shop.print('r6', ...lines(0, 300));
  const screen = mount(shop);
  await screen.press('tab', 'f');
  await screen.type('LINE 12');
  await screen.press('enter');
  await screen.sees('line 12.');
  await screen.press('n');
  await screen.sees('line 120.');
  await screen.press('f');
  await screen.type('(nowhere');
  await screen.press('enter');
  await screen.sees('"(nowhere" is not here.');
});

test("reads the assignment, and the other roles' runs", async () => {
  const screen = mount(await openShop());
  await screen.press('tab', 'a');
  await screen.sees('You are the reviewer of S3.');
  await screen.press('esc', '[');
  await screen.sees('The coder of S3 is at work.');
  await screen.press('m', 'b', 'down', 'enter');
  expect(screen.ran).toEqual([['setBackup', { role: 'coder', use: 'on' }]]);
});

test('sends a note, and stops the worker only after a second key', async () => {
  const screen = mount(await openShop());
  await screen.press('tab', 'i');
  await screen.sees('The worker reads it before its next request.');
  await screen.send(paste('mind the\r\nrounding'));
  await screen.press('enter', 'x');
  expect(screen.ran).toEqual([['sendNote', { step: 'S3', text: 'mind the\nrounding' }]]);
  await screen.press('enter');
  expect(screen.ran[1]).toEqual(['stopStep', { step: 'S3' }]);
});

test('the Board shows retries at once, and how long a worker has been silent', async () => {
  const shop = await openShop();
  shop.print('r6', { type: 'retry', text: 'Overloaded.' });
  const ago = (Date.now() - 190_000) / 1000;
  utimesSync(join(runDir(shop.project, 'r6'), 'stdout'), ago, ago);
  const screen = mount(shop);
  await screen.sees(/retry 1 · silent \d min/);
  await screen.sees('to be stopped after 20 min of silence');
});

test('a log of a gigabyte opens at its end', async () => {
  const shop = await openShop();
  truncateSync(join(runDir(shop.project, 'r6'), 'stdout'), 2 ** 30);
  shop.print('r6', ...lines(0, 5));
  const screen = mount(shop);
  await screen.press('tab');
  await screen.sees('earlier output: pitwall log r6');
  await screen.sees(/line 1\.[\s\S]*line 4\./);
});

test("Diff lists the files, what was set aside and the gates, a red gate's failing lines first", async () => {
  const shop = await openShop();
  const [green] = shop.job.gates.results;
  const red = { ...green, command: 'npm run lint', status: 'red', excerpt: 'unused variable' };
  shop.setState({ jobs: [{ ...shop.job, gates: { ...shop.job.gates, results: [green, red] } }] });
  const screen = mount(shop, { width: 100 });
  await screen.press('d');
  await screen.sees(/2 +− +parseFloat\(text\);[\s\S]*2 \+ +toCents/);
  await screen.sees(/README\.md +set aside \(out of scope\)[\s\S]*Out of scope\./);
  await screen.press('esc', '[', 'enter');
  await screen.sees(/Failing lines[\s\S]*unused variable[\s\S]*ok 2 reads a comma/);
});

test('several live workers are listed on the Board, and Tab visits each, those of one step too', async () => {
  const shop = await openShop();
  const [reviewer] = shop.job.runs;
  const run = (id, role) => ({ ...reviewer, id, role, reason: `It is the turn of ${id}.` });
  const other = { ...shop.job, id: 'S4', lane: 2, handoffs: [], runs: [run('r8', 'coder')] };
  shop.setState({ jobs: [other, { ...shop.job, runs: [reviewer, run('r7', 'tester')] }] });
  const screen = mount(shop);
  await screen.sees(/3 at work[\s\S]*S3 Reviewer.*\n.*Check the rounding[\s\S]*S3 Tester[\s\S]*S4 Coder/);
  for (const shown of [
    /1 of 3 at work[\s\S]*╭ Reviewer/,
    /2 of 3[\s\S]*╭ Tester/,
    /╭ Coder[\s\S]*turn of r8/,
    '╭ Steps',
  ]) {
    await screen.press('tab');
    await screen.sees(shown);
  }
});
