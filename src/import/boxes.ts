// What the Markdown formats share: a file as its boxes, each with its headings and the lines below it.
import { listLineOf } from '../memory/cards/body.ts';
import type { ItemDraft } from '../memory/cards/render-card.ts';
import { type FileLine, indentOf, isBlank, isRule, visible } from '../memory/markdown/markdown.ts';

export interface Box {
  line: FileLine;
  /** With the lines that it wraps onto. */
  text: string;
  ticked: boolean;
  /** Whether it is indented under another box. */
  nested: boolean;
  /** The headings that it stands under, outermost first. */
  headings: FileLine[];
  /** The plain bullets indented below it. */
  bullets: string[];
  /** Everything else up to the next box or heading. */
  prose: FileLine[];
}

export function boxesIn(lines: FileLine[]): Box[] {
  const boxes: Box[] = [];
  let headings: FileLine[] = [];
  let [box, top]: (Box | undefined)[] = [];
  let mayWrap = false;
  for (const line of lines.filter(isShown)) {
    const listed = line.literal || isRule(line) ? undefined : listLineOf(line);
    const text = visible(line.text.slice(listed?.textAt));
    const { heading } = line;
    if (heading) {
      headings = [...headings.filter((outer) => (outer.heading?.level ?? 0) < heading.level), line];
      box = top = undefined;
    } else if (listed?.box) {
      if (!text) continue;
      const nested: boolean = top !== undefined && isUnder(line, top);
      const isOptional = /\]\*\s+$/.test(line.text.slice(0, listed.textAt));
      const { ticked } = listed.box;
      box = { line, text: isOptional ? `${text} (optional)` : text, ticked, nested, headings, bullets: [], prose: [] };
      if (!nested) top = box;
      boxes.push(box);
      mayWrap = true;
    } else if (box && listed && isUnder(line, box) && box.prose.every(isBlank)) {
      box.bullets.push(text);
      mayWrap = true;
    } else if (box && mayWrap && text && !listed && !line.literal && isUnder(line, box)) {
      if (box.bullets.length > 0) box.bullets.push(`${box.bullets.pop()} ${text}`);
      else box.text += ` ${text}`;
    } else {
      // After text at the margin, an indented box belongs to that text.
      if (top && text && !line.literal && indentOf(line) <= indentOf(top.line)) top = undefined;
      box?.prose.push(line);
      mayWrap = false;
    }
  }
  return boxes;
}

export const doItem = ({ text, ticked, bullets }: Box): ItemDraft => ({ kind: 'do', text, ticked, details: bullets });

/** What is written under a heading before the next box or heading. */
export function introUnder(heading: FileLine | undefined, lines: FileLine[]): FileLine[] {
  const intro: FileLine[] = [];
  for (let index = heading?.number ?? lines.length; ; index++) {
    const line = lines[index];
    if (!line || line.heading || (!line.literal && listLineOf(line)?.box)) return intro.filter(isShown);
    intro.push(line);
  }
}

/** Stretches of lines as paragraphs, without their shared indentation and the rules between them. */
export function toNotes(stretches: FileLine[][]): string {
  const paragraphs = stretches.map((stretch) => {
    const lines = stretch.filter((line) => line.literal || !isRule(line));
    const margin = lines.reduce((least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line))), Infinity);
    const texts = lines.map((line) => ' '.repeat(Math.max(0, indentOf(line) - margin)) + line.text.trim());
    return texts.join('\n').trim();
  });
  return paragraphs.filter(Boolean).join('\n\n');
}

export const headingTitle = (heading: FileLine | undefined): string | undefined => heading?.heading?.title || undefined;

export function groupBy<Key>(boxes: Box[], keyOf: (box: Box) => Key): [Key, Box[]][] {
  const groups = new Map<Key, Box[]>();
  for (const box of boxes) {
    const key = keyOf(box);
    if (!groups.get(key)?.push(box)) groups.set(key, [box]);
  }
  return [...groups];
}

/** The share of the boxes at the top level whose text starts this way. */
export function shareStarting(lines: FileLine[], start: RegExp): number {
  const tops = boxesIn(lines).filter(({ nested }) => !nested);
  return tops.filter(({ text }) => start.test(text)).length / Math.max(1, tops.length);
}

const isShown = (line: FileLine): boolean => line.literal?.kind !== 'comment' && !line.underline;

const isUnder = (line: FileLine, box: Box): boolean => indentOf(line) > indentOf(box.line) + 1;
