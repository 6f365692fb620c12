import stringWidth from 'string-width';
import { expect, test, vi } from 'vitest';
import { paint } from '../../components/paint.ts';
import { bad, bold } from '../../src/base/styled/style.ts';
import { screenOf } from '../../src/store/frame/screen.ts';
import { bordered } from '../../src/store/panes/border.ts';
import { mount, openShop } from './mount.jsx';
import { STEPS } from './shop.js';

vi.mock('../../src/harness/probe.ts', async (original) => ({
  ...(await original()),
  probe: () => Promise.reject(new Error('Not here.')),
}));

const NASTY = `\x1b[2J\x1b]0;owned\x07\x9b31m\b\0\u202e\u200b\u0301\t漢字👩‍👩‍👧🇩🇪\ud800 ${'x'.repeat(3000)}`;

// Each leaves the dashboard where the next begins.
const TOUR = [
  '1',
  'up',
  'c',
  'tab',
  'a',
  'esc',
  'i',
  'esc',
  'd',
  'end',
  '2',
  'enter',
  'esc',
  '+',
  'up',
  'enter',
  'esc',
  '3',
  '4',
  'enter',
  'esc',
  '5',
  '6',
  '7',
  '1',
  '?',
  'esc',
  '/',
  'esc',
  '!',
  'esc',
  'q',
  'esc',
];

async function nastyShop() {
  const shop = await openShop({ looked: false });
  shop.write(
    '.pitwall/STEPS.md',
    STEPS.replace('Discount codes', NASTY.replace('\0', '')).replace('No floating', '\x1b[31m漢 No'),
  );
  shop.print('r6', { type: 'text', text: NASTY }, { type: 'tool', id: 'c', kind: 'other', name: NASTY, detail: NASTY });
  shop.print(
    'r6',
    { type: 'tool-result', id: 'c', ok: false, output: NASTY },
    { type: 'todos', todos: [{ text: NASTY, status: 'doing' }] },
  );
  shop.note(0, { type: 'notice', step: 'S3', text: NASTY });
  const text = NASTY.replace('\ud800', '');
  shop.setState({
    questions: [{ ...shop.outage, text }],
    conversation: { checkpoint: text, turns: [{ human: text, main: text, at: 1 }] },
  });
  return shop;
}

test('nothing that a worker or a card says reaches the terminal as a code, or bends a border', async () => {
  const screen = mount(await nastyShop(), { width: 80, height: 24 });
  for (const key of TOUR) {
    await screen.press(key);
    await new Promise(setImmediate);
    const rows = screen.text().split('\n');
    expect(screen.raw().replace(/\p{Cc}\[\d+m|\n/gu, ''), key).not.toMatch(/[\p{Cc}\u202e]|owned/u);
    expect(rows, key).toHaveLength(24);
    for (const row of rows.filter((row) => /^[╭│╰]/.test(row))) expect(stringWidth(row), row).toBe(80);
  }
});

/** A layout's rows as Ink will place them, which ink-testing-library cannot show beyond 100 columns. */
function rowsOf(layout) {
  if (!layout) return [];
  if (!layout.parts) {
    const { top, rows, bottom } = bordered(layout, false);
    const width = (text) => stringWidth(paint(text));
    return [width(top), ...rows.map((row) => (row ? width(row) + 4 : layout.width)), width(bottom)];
  }
  const parts = layout.parts.map(rowsOf);
  return layout.direction === 'column'
    ? parts.flat()
    : parts[0].map((_, row) => parts.reduce((sum, part) => sum + part[row], 0));
}

test('every view and dialog fills the screen exactly, at any size', async () => {
  const screen = mount(await nastyShop(), { banner: 'A standing line.', drawn: false });
  for (const [width, height] of [
    [60, 16],

    [99, 23],

    [120, 40],
    [200, 60],
  ]) {
    screen.dashboard.setState({ size: { width, height } });
    for (const key of TOUR) {
      await screen.press(key);
      const { top, body, sheet, bottom } = screenOf(screen.dashboard.getState());
      const panes = [...rowsOf(body), ...rowsOf(sheet)];
      const where = `${key} at ${width}×${height}`;
      expect(top.length + panes.length + bottom.length, where).toBe(height);
      expect(new Set(panes), where).toEqual(new Set([width]));
      expect(Math.max(...[...top, ...bottom].map((row) => stringWidth(paint(row)))), where).toBeLessThanOrEqual(width);
    }
  }
});

test('NO_COLOR leaves weight and takes colour', () => {
  vi.stubEnv('NO_COLOR', '1');
  expect(paint(bold(bad('✗')))).toBe('\x1b[1m✗\x1b[22m');
  vi.stubEnv('NO_COLOR', '');
  expect(paint(bad('✗'))).toBe('\x1b[31m✗\x1b[39m');
  vi.unstubAllEnvs();
});
