import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { mount, openShop } from './mount.jsx';

const broken = vi.hoisted(() => () => {
  throw new Error('No such shelf.');
});
vi.mock('../../components/board/Pipeline.tsx', () => ({ Pipeline: broken }));
vi.mock('../../components/dialogs/Orders.tsx', async (original) => ({ ...(await original()), Quit: broken }));

test('a view that breaks says so and names the log, and the others go on', async () => {
  const screen = mount(await openShop(), { width: 200 });
  await screen.sees(/The Board view could not be drawn[\s\S]*No such shelf\.[\s\S]*errors\.log/);
  expect(readFileSync(screen.text().match(/\S+errors\.log/)[0], 'utf8')).toMatch(/No such shelf\.\n +at /);
  await screen.press('3');
  await screen.sees('╭ Runs');
  expect(screen.host.quit).not.toHaveBeenCalled();
});

test('a dialog that breaks chooses nothing, and Esc closes it', async () => {
  const screen = mount(await openShop());
  await screen.press('3', 'q', 'enter');
  await screen.sees(/╭ Runs[\s\S]*The dialog could not be drawn[\s\S]*esc close/);
  await screen.press('esc');
  await screen.sees('q quit');
  expect(screen.ran).toEqual([]);
});
