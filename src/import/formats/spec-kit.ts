import { basename } from 'node:path';
import { plural } from '../../base/text.ts';
import { type FileLine, isBlank, labelOf } from '../../memory/markdown/markdown.ts';
import { type Box, boxesIn, doItem, groupBy, headingTitle, introUnder, shareStarting, toNotes } from '../boxes.ts';
import { type Format, type ImportedTask, objectiveItem } from '../format.ts';
import type { Source } from '../source.ts';

const TASK = /^[*_`~[]{0,3}T-?\d{2,4}[a-z]?(?![\p{L}\d])/u;
const PHASE = /^\P{L}{0,9}phase ?(\d{1,4}(?:\.\d{1,4})?[a-z]?|[a-z])(?![\p{L}\d])[*\s:.)—–-]*/iu;
const VALIDATION = /^\P{L}{0,9}validation checklist/iu;

export const specKit: Format = {
  name: 'spec-kit',
  looksLike: '"- [ ] T001 A task"',
  recognizes: ({ lines }) => shareStarting(lines, TASK) >= 1 / 3,
  read(source) {
    const boxes = boxesIn(source.lines);
    const headingOf = ({ headings }: Box) => headings.at(-1);
    const numbered = boxes.filter((box) => TASK.test(box.text) && !VALIDATION.test(headingTitle(headingOf(box)) ?? ''));
    if (numbered.length === 0) return { tasks: [] };
    const withTasks = new Set(numbered.map(headingOf));
    const work = boxes.filter((box) => withTasks.has(headingOf(box)) || isPhase(headingOf(box)));
    const others = boxes.length - work.length;
    const phases = groupBy(work, phaseFinder(work));
    return {
      tasks: phases.map(([heading, own], place) => toTask(heading, own, place, source)),
      remarks: others > 0 ? [`Left out: ${plural(others, 'checkbox item')} under headings that list no task.`] : [],
    };
  },
};

const isPhase = (heading: FileLine | undefined): boolean => PHASE.test(headingTitle(heading) ?? '');

/** Where phases go by another word, they are the outermost headings that part the tasks. */
function phaseFinder(boxes: Box[]): (box: Box) => FileLine | undefined {
  const shared =
    boxes[0]?.headings.filter((heading) => boxes.every(({ headings }) => headings.includes(heading))) ?? [];
  const onlyPhase = shared.findLast((line) => line.heading?.level !== 1 && isPhase(line));
  return ({ headings }) => {
    const own = headings.slice(shared.length);
    return own.find(isPhase) ?? onlyPhase ?? own[0] ?? headings.at(-1);
  };
}

function toTask(heading: FileLine | undefined, boxes: Box[], place: number, { lines, file }: Source): ImportedTask {
  const written = headingTitle(heading) ?? basename(file);
  const number = PHASE.exec(written)?.[1];
  const intro = introUnder(heading, lines);
  const [goal, test] = [fieldIn(intro, ['goal', 'purpose']), fieldIn(intro, ['independent test'])];
  const inner = new Set(boxes.flatMap(({ headings }) => headings.slice(heading ? headings.indexOf(heading) + 1 : 0)));
  return {
    id: `P${/^\d+[a-z]?$/i.test(number ?? '') ? number : place + 1}`,
    key: number,
    title: written.replace(PHASE, '') || written,
    status: boxes.every(({ nested, ticked, text }) => ticked || (nested && !TASK.test(text))) ? 'done' : 'open',
    goal: goal.text,
    notes: toNotes([
      intro.filter((line) => !goal.lines.includes(line) && !test.lines.includes(line)),
      ...[...inner].map((each) => introUnder(each, lines)),
      ...boxes.map(({ prose }) => prose),
    ]),
    items: [...boxes.map(doItem), objectiveItem(test.text)],
  };
}

/** A labelled paragraph, such as "**Goal**: …". */
function fieldIn(intro: FileLine[], names: string[]): { text: string; lines: FileLine[] } {
  const at = intro.findIndex((line) => !line.literal && names.includes(labelOf(line)?.name ?? ''));
  const [first, ...below] = at === -1 ? [] : intro.slice(at);
  const value = first && labelOf(first)?.value;
  if (!first || !value) return { text: '', lines: [] };
  const end = below.findIndex((line) => isBlank(line) || line.literal || labelOf(line)?.marked);
  const wrapped = end === -1 ? below : below.slice(0, end);
  return { text: [value, ...wrapped.map(({ text }) => text)].join(' '), lines: [first, ...wrapped] };
}
