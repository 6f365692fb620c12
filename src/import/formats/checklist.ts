import { basename } from 'node:path';
import { type Box, boxesIn, doItem, groupBy, headingTitle, introUnder, toNotes } from '../boxes.ts';
import type { Format, ImportedTask } from '../format.ts';
import type { Source } from '../source.ts';

export const checklist: Format = {
  name: 'checklist',
  looksLike: '"- [ ] A task"',
  option: 'by',
  recognizes: ({ lines }) => boxesIn(lines).length > 0,
  read: (source, { by }) => ({ tasks: by ? taskPerSection(source) : taskPerBox(source) }),
};

function taskPerBox({ lines }: Source): ImportedTask[] {
  const families: [Box, ...Box[]][] = [];
  for (const box of boxesIn(lines)) {
    if (box.nested) families.at(-1)?.push(box);
    else families.push([box]);
  }
  return families.map(([top, ...children], place) => ({
    id: `C${place + 1}`,
    title: top.text,
    section: headingTitle(top.headings.at(-1)),
    status: top.ticked ? 'done' : 'open',
    notes: toNotes([top, ...children].map(({ prose }) => prose)),
    // The box is work of its own, which the boxes below it only add to.
    items: [top, ...children].map(doItem),
  }));
}

function taskPerSection({ lines, file }: Source): ImportedTask[] {
  return groupBy(boxesIn(lines), ({ headings }) => headings.at(-1)).map(([heading, boxes], place) => ({
    id: `C${place + 1}`,
    title: headingTitle(heading) ?? basename(file),
    section: headingTitle(boxes[0]?.headings.at(-2)),
    status: boxes.every(({ nested, ticked }) => nested || ticked) ? 'done' : 'open',
    notes: toNotes([introUnder(heading, lines), ...boxes.map(({ prose }) => prose)]),
    items: boxes.map(doItem),
  }));
}
