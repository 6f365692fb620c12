// The screen never says that work goes on when it does not.
import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { rulesDigest } from '../../src/policy/gates/results.ts';
import { readFiles } from '../../src/project/files.ts';
import { holderOf } from '../../src/project/lock.ts';
import { timeLeft } from '../../src/store/selectors/time-left.ts';
import { mount, openShop } from './mount.jsx';

test('while it pauses, the way out does not offer to leave it running', async () => {
  const shop = await openShop();
  shop.setState({ paused: true });
  const screen = mount(shop);
  await screen.press('q');
  await screen.sees(/Quit · the work is pausing.*\n.*❯ Let it pause/);
  await screen.press('enter');
  expect(screen.host.quit).toHaveBeenCalledWith('It pauses once the work in hand is finished. `pitwall run` goes on.');
});

test('the parting words are those of the moment of leaving', async () => {
  const shop = await openShop();
  const screen = mount(shop);
  await screen.press('q');
  shop.setState({ paused: true, jobs: [{ ...shop.job, runs: [] }] });
  await screen.sees('Quit · paused');
  await screen.press('ctrl+c');
  expect(screen.host.quit).toHaveBeenCalledWith('Paused, with all work kept; `pitwall run` goes on.');
});

test('with a dead engine, no mark is live and no clock runs', async () => {
  const shop = await openShop();
  const { file } = holderOf(shop.project);
  renameSync(file, join(dirname(file), `${process.pid}-gone`));
  const screen = mount(shop, { width: 120 });
  await screen.sees('Why: The engine died, so the work stands still.');
  for (const view of ['1', 'tab', '3', '5']) {
    await screen.press(view);
    expect(screen.text()).not.toMatch(/●|\b0:\d\d|running|silent/);
  }
  await screen.press('q');
  expect(screen.host.quit).toHaveBeenCalledWith(expect.stringContaining('`pitwall run` resumes'));
});

test('a watch that an outage holds says so, and when it tries again', async () => {
  const shop = await openShop();
  shop.write('.pitwall/STEPS.md', '## S3 — Parse prices with currency\n- [ ] [S3.D1] Accept a decimal comma.\n');
  shop.setState({ watching: true, jobs: [{ ...shop.job, runs: [] }], questions: [shop.outage] });
  const screen = mount(shop);
  await screen.press('q');
  await screen.sees(/Quit · the work waits for you.*\n.*❯ Leave it waiting/);
  await screen.press('ctrl+c');
  expect(screen.host.quit.mock.lastCall[0]).toMatch(/^S3 waits for your answer to Q2.* tried again at \d\d:\d\d/);
});

test('a step that waits by the clock is not running', async () => {
  const shop = await openShop();
  const notBefore = Date.now() + 3_600_000;
  shop.write('.pitwall/config.yaml', 'version: 1\nlanes: 1\nmodels: { main: { primary: { harness: ghost } } }\n');
  const { plan, config } = readFiles(shop.project);
  const candidate = { ...shop.job.candidate, rules: rulesDigest(plan.cards[2], config) };
  shop.setState({ jobs: [{ ...shop.job, runs: [], handoffs: [], candidate, notBefore }] });
  const screen = mount(shop);
  await screen.sees(/◐ waiting[\s\S]*◐ S3[\s\S]*tried once more/);
  expect(screen.host.setTitle).toHaveBeenLastCalledWith('shop: waiting 2/6 · pitwall');
});

test('a broken file holds the work, whatever the last good state was doing', async () => {
  const shop = await openShop();
  const screen = mount(shop);
  shop.write('.pitwall/config.yaml', 'lanes: [');
  await screen.sees('Why: The work is held until the file is fixed.');
});

test('with no model, the first key chooses one', async () => {
  const shop = await openShop({ engine: false });
  shop.setState({ jobs: [] });
  shop.write('.pitwall/STEPS.md', '# Shop\n');
  shop.write('.pitwall/config.yaml', 'version: 1\n');
  const screen = mount(shop, { wish: '' });
  await screen.sees(/No model is set yet[\s\S]*enter +Choose a model/);
  await screen.press('enter');
  expect(screen.dashboard.getState().dialog.request).toMatchObject({ kind: 'harness', target: { role: 'main' } });
});

test('a step that waits while others go on says what for, and no time left is promised past a question', async () => {
  const shop = await openShop();
  const waiting = { ...shop.job, id: 'S4', lane: undefined, runs: [], handoffs: [] };
  shop.setState({ jobs: [shop.job, waiting] });
  const screen = mount(shop);
  await screen.press('down');
  await screen.sees(/❯ ◐ S4[\s\S]*Why: S4 depends on S3/);
  const left = (state = screen.dashboard.getState()) =>
    timeLeft({ ...state, journal: { ...state.journal, stepTimes: [60_000, 60_000] } });
  expect(left()).toBeGreaterThan(0);
  shop.setState({ jobs: [shop.job, waiting], questions: [{ ...shop.outage, step: 'S4' }] });
  await screen.sees('❯ ! S4');
  expect(left()).toBeUndefined();
});

test('the Board follows the step that is worked on, and not an earlier one that waits', async () => {
  const shop = await openShop();
  const card = (id, after) => `## ${id} — Prices\n**Depends on:** ${after}\n- [ ] [${id}.D1] Accept a comma.\n\n`;
  shop.write('.pitwall/STEPS.md', card('S4', 'S3') + card('S3', 'none'));
  shop.setState({ jobs: [{ ...shop.job, id: 'S4', lane: undefined, runs: [], handoffs: [] }, shop.job] });
  const screen = mount(shop);
  await screen.sees(/◐ S4.*\n.*❯ ● S3/);
});
