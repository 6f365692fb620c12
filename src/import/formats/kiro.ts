import { type Box, boxesIn, doItem, headingTitle, shareStarting, toNotes } from '../boxes.ts';
import type { Format, ImportedTask } from '../format.ts';

/** "2.", "2.1" or an optional "2.1*", perhaps in bold. */
const NUMBER = /^([*_]{0,2})(\d{1,6})(?:\\?\.|((?:\.\d{1,6}[a-z]?)+)\.?)(\1)?\*?\s+/;
const REFERENCE = /^[*_]{0,2}(?:requirements?|validates)[*_]{0,2}:|^_[^_:]{1,30}[:：].*_$/i;

interface Family {
  number?: string;
  /** Missing where a heading stands in its place. */
  top?: Box;
  children: Box[];
}

export const kiro: Format = {
  name: 'kiro',
  looksLike: '"- [ ] 1. A task"',
  recognizes: ({ lines }) => shareStarting(lines, NUMBER) >= 1 / 2,
  read({ lines }) {
    const families = groupFamilies(boxesIn(lines));
    return { tasks: families.some(({ number }) => number) ? families.map(toTask) : [] };
  },
};

function groupFamilies(boxes: Box[]): Family[] {
  const families: Family[] = [];
  let family: Family | undefined;
  for (const box of boxes) {
    const [, , number, childNumber] = NUMBER.exec(box.text) ?? [];
    if (!box.nested) family = childNumber ? families.findLast((each) => each.number === number) : undefined;
    if (family) family.children.push(box);
    else {
      family = childNumber ? { number, children: [box] } : { number, top: box, children: [] };
      families.push(family);
    }
  }
  return families;
}

function toTask({ number, top, children }: Family, place: number, families: Family[]): ImportedTask {
  const [first] = children;
  const heading = headingTitle(first?.headings.at(-1)) ?? '';
  const isItsHeading = new RegExp(`^\\D{0,12}${number}(?!\\d)`).test(heading);
  const written = top?.text ?? (isItsHeading ? heading : (first?.text ?? ''));
  const bullets = top?.bullets ?? [];
  const work = bullets.filter((text) => !REFERENCE.test(text));
  const prose = toNotes([top?.prose ?? [], ...children.map((child) => child.prose)]);
  return {
    // A box with no number shares that of the task before it, and so gets a suffix.
    id: `K${number ?? families.slice(0, place).findLast((each) => each.number)?.number ?? 0}`,
    key: number,
    title: written.replace(NUMBER, (_, opener, __, ___, closer) => (closer ? '' : opener)),
    status: (top?.ticked ?? children.every(({ nested, ticked }) => nested || ticked)) ? 'done' : 'open',
    notes: [...bullets.filter((text) => REFERENCE.test(text)), prose].join('\n'),
    items: [...work.map((text) => ({ kind: 'do' as const, text, ticked: false })), ...children.map(doItem)],
  };
}
