import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { fieldRows } from '../../components/ui/TextField.tsx';
import quickWidth from '../../src/base/string-width.ts';
import { fit, partsOf, wrap } from '../../src/base/styled/lines.ts';
import { bold, spansOf, unstyled } from '../../src/base/styled/style.ts';
import { textTable } from '../../src/commands/pages/layout.ts';

const piece = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 6 }),
  fc.constantFrom(' ', 'word', '漢字', '👩‍👩‍👧', '✓', 'e\u0301', '\x1b[31m', '\t', '\u200b', 'किताब'),
);
const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join('|'));
const width = fc.integer({ min: 10, max: 60 });
const RUNS = { seed: 3, numRuns: 200 };

test('a fitted line is exactly as wide as asked, and holds no control character', () => {
  fc.assert(
    fc.property(text, text, width, (body, end, columns) => {
      const row = unstyled(fit({ lead: '> ', body: bold(body), end }, columns));
      expect(stringWidth(row)).toBe(columns);
      expect(row).not.toMatch(/\p{Cc}/u);
    }),
    RUNS,
  );
});

test('wrapping loses nothing but the spaces at its breaks, and no row is too wide', () => {
  fc.assert(
    fc.property(text, width, (body, columns) => {
      const rows = wrap(body, columns).map((row) => unstyled(partsOf(row).body));
      expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(columns);
      expect(rows.join('').replace(/\s/g, '')).toBe(unstyled(body).replace(/\s/g, ''));
    }),
    RUNS,
  );
});

test('wrapped text breaks between words and hangs after its lead', () => {
  const rows = wrap({ lead: '- ', body: 'Parse prices with currency', end: '✓' }, 18);
  expect(rows.map((row) => unstyled(fit(row, 18)))).toEqual(['- Parse prices   ✓', '  with currency   ']);
});

test('the quick width is the width that the library gives', () => {
  const differing = Array.from({ length: 0x2800 }, (_, code) => `a${String.fromCodePoint(code)}`).filter(
    (text) => quickWidth(text) !== stringWidth(text),
  );
  expect(differing).toEqual([]);
  fc.assert(
    fc.property(text, (each) => quickWidth(each) === stringWidth(each)),
    RUNS,
  );
});

test('printed columns line up after wide text', () => {
  const rows = [
    ['領収書 🧾', 'done'],
    ['Cart', 'todo'],
  ];
  expect(textTable(rows)).toBe('領収書 🧾  done\nCart       todo');
});

test('typed text is whole in its rows, none too wide, and the cursor is always in sight', () => {
  const typed = fc.array(fc.constantFrom(' ', 'word', 'a'.repeat(25), '漢字', '\n'), { maxLength: 15 });
  fc.assert(
    fc.property(typed, typed, width, (start, end, columns) => {
      const field = { before: `a${start.join('')}`, after: end.join('') };
      const rows = fieldRows(field, '', { width: columns, height: 200 }).map(unstyled);
      expect(rows.join('')).toBe(`${field.before}${field.after} `.replaceAll('\n', ' '));
      expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(columns);
      const few = fieldRows(field, '', { width: columns, height: 2 });
      expect(spansOf(few).filter(({ styles }) => styles.includes('inverse'))).toHaveLength(1);
    }),
    RUNS,
  );
});
