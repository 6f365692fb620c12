// Arbitrary plans, from the lines that people type and the slips that they make.
import fc from 'fast-check';

const text = fc.constantFrom(
  ...[
    'Do the work',
    '`npm test` passes',
    '`$ make`',
    'See [the docs](a.md)',
    '税込み 🙂',
    'Status: 404',
    '[x] twice',
    '',
  ],
  ...['**Bold** start', 'a `span', '— dash', 'S1.D9 is related', 'none', 'a.ts', 'x <!-- why -->'],
);

const item = fc
  .tuple(
    fc.constantFrom('', '', '', '  ', '\t'),
    fc.constantFrom('- ', '* ', '1. ', '-', ''),
    fc.constantFrom('[ ] ', '[ ] ', '[x] ', '[X] ', '[]', '[-] ', ''),
    text,
  )
  .map((parts) => parts.join(''));

const other = fc.constantFrom(
  ...[
    '',
    '',
    '',
    '---',
    'Some prose.',
    '  wrapped text',
    '    indented',
    '> - [ ] quoted',
    '| a | b |',
    '- [ ] [D2] Named',
  ],
  ...[
    '**Do:**',
    '### Objective gates',
    '## Verification',
    '**Judgment gates**',
    '**Gate:** `make`',
    '  - **Verify:** `make`',
    '### Notes',
    '## Notes',
  ],
  ...['**Goal:** something', '**Risk:** high', '**Depends on:** none', '**Target files:**', '**Profile:** quick'],
  ...['**Status:** parked', 'Status: Done (by hand)', '### Status\nskipped', '**Status:** unclear'],
  ...['```\n- [ ] fenced\n## S1 — fenced\n```', '<!--\n- [ ] commented\n-->', '  ```sh\n  make\n  ```'],
);

const heading = fc.constantFrom('## ID — Title', '## ID: `code` title', '### ID', '\nID — Underlined\n---');
const card = fc.tuple(heading, fc.array(fc.oneof(item, other), { maxLength: 12 }));

export const plans = fc
  .record({
    cards: fc.array(card, { minLength: 1, maxLength: 3 }),
    start: fc.constantFrom('', '\ufeff', '# Plan\n\n'),
    end: fc.constantFrom('', '\n', '\n\n', '\n```\nleft open\n', '\n<!-- left open'),
    eol: fc.constantFrom('\n', '\r\n'),
  })
  .map(({ cards, start, end, eol }) => {
    const lines = cards.flatMap(([title, body], index) => [title.replace('ID', `S${index + 1}`), ...body]);
    return `${start}${lines.join('\n')}${end}`.replaceAll('\n', eol);
  });

/** A sample with pieces cut out, and marks or any text put in. */
export const mangled = (sample, marks) =>
  fc
    .array(fc.tuple(fc.nat(), fc.nat(12), fc.oneof(fc.constantFrom(...marks), fc.string({ unit: 'binary' }))), {
      minLength: 1,
      maxLength: 6,
    })
    .map((changes) =>
      changes.reduce((result, [place, cut, added]) => {
        const at = place % (result.length + 1);
        return result.slice(0, at) + added + result.slice(at + cut);
      }, sample),
    );

export const MARKDOWN_MARKS = [
  '',
  '\n',
  '\r',
  '\n## ',
  '\n```',
  '<!--',
  '`',
  '**',
  '[',
  ']',
  '\n- [ ] ',
  ':',
  'S1',
  '–',
];

export const YAML_MARKS = [
  ...['', '\n', '\r', '\t', ': ', '\n- ', '? ', '&a ', '*a', '<<: ', '!!binary ', '!!set ', '! ', '[', '{', '"', '|\n'],
  ...['#', '\n---\n', 'null', '__proto__', 'constructor', '%YAML 1.1\n---\n'],
];
