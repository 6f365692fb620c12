import { expect, test } from 'vitest';
import { keyName } from '../../src/store/keys/key.ts';
import { KEY_TABLE } from '../../src/store/keys/table.ts';

/** Padded as the formatter would. */
function table(head, rows) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

test('docs/keys.md is made from the key table (npm run docs:keys writes it)', async () => {
  const sections = KEY_TABLE.map(({ title, keys }) => {
    const rows = keys.map(({ keys, help }) => [keys.map((key) => `\`${keyName(key)}\``).join(' '), help]);
    return `## ${title}\n\n${table(['Keys', 'Action'], rows)}\n`;
  });
  const intro = "The [dashboard](dashboard.md) shows this list on `?`. A view's own keys come before the others.";
  const page = [
    '# Keys',
    '',
    '<!-- Made from src/store/keys/table.ts by `npm run docs:keys`. -->',
    '',
    intro,
    '',
    ...sections,
  ];
  await expect(page.join('\n')).toMatchFileSnapshot('../../docs/keys.md');
});

test('no section has a key twice', () => {
  for (const { title, keys } of KEY_TABLE) {
    const names = keys.flatMap(({ keys }) => keys);
    expect([...new Set(names)], title).toEqual(names);
  }
});

test('every Alt key has a plain twin', () => {
  const rows = KEY_TABLE.flatMap(({ keys }) => keys);
  expect(rows.filter(({ keys }) => keys.every((key) => key.startsWith('alt+')))).toEqual([]);
});
