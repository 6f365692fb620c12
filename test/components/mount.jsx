import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, onTestFinished, vi } from 'vitest';
import { App } from '../../components/app.tsx';
import { takeLock } from '../../src/engine/lock.ts';
import { createDashboard } from '../../src/store/dashboard.ts';
import { screenOf } from '../../src/store/frame/screen.ts';
import { receive } from '../../src/store/keys/receive.ts';
import { markLook } from '../../src/store/sources/last-look.ts';
import { watch } from '../../src/store/sources/watch.ts';
import { stageShop } from './shop.js';

const COMMANDS = [
  { name: 'status', usage: 'status', summary: 'Where things stand.' },
  { name: 'skip', usage: 'skip <id>', summary: 'Skip a step.' },
  { name: 'note', usage: 'note <id> <text...>', summary: 'Tell a worker something.' },
];

/** The staged shop, with this process standing in for its engine. */
export async function openShop({ engine = true, looked = true } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pitwall-dashboard-')));
  vi.stubEnv('XDG_CONFIG_HOME', join(folder, 'config'));
  vi.stubEnv('XDG_STATE_HOME', join(folder, 'state'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true, force: true });
  });
  const shop = await stageShop(folder);
  onTestFinished(shop.close);
  if (engine) takeLock(shop.project, 'socket');
  if (looked) markLook(shop.project, Date.now());
  return shop;
}

/** The dashboard in ink-testing-library, which is 100 columns wide. Commands are recorded, not run. */
export function mount(
  { project },
  { width = 100, height = 30, reply = { code: 0, out: 'Fine.', err: '' }, banner, drawn = true } = {},
) {
  const ran = [];
  const host = {
    quit: vi.fn(),
    edit: vi.fn(async () => 0),
    suspend: vi.fn(),
    redraw: vi.fn(),
    setTitle: vi.fn(),
    alert: vi.fn(),
  };
  const execute = async (argv) => {
    ran.push(argv);
    return reply;
  };
  const dashboard = createDashboard({ project, execute, commands: COMMANDS, banner }, { width, height }, host);
  const stop = watch(dashboard);
  const ink = render(drawn && <App store={dashboard} screenOf={screenOf} />);
  onTestFinished(() => {
    stop();
    ink.unmount();
  });
  const text = () => stripVTControlCharacters(ink.lastFrame());
  return {
    dashboard,
    host,
    ran,
    stop,
    text,
    raw: ink.lastFrame,
    send: (input) => receive(dashboard, input),
    // Keys come in one burst, as from a quick typist, and are drawn once.
    press: (...keys) =>
      Promise.all(keys.map((key) => receive(dashboard, { key, text: key.length === 1 ? key : undefined }))),
    type: (words) =>
      Promise.all([...words].map((text) => receive(dashboard, { key: text === ' ' ? 'space' : text, text }))),
    sees: (wanted) => vi.waitFor(() => expect(text()).toMatch(wanted), { timeout: 60_000, interval: 25 }),
  };
}
