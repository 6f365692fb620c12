import {
  type FileLine,
  fieldValue,
  indentOf,
  isBlank,
  isRule,
  type Label,
  labelOf,
  saysNone,
} from '../markdown/markdown.ts';
import type { CardItem } from '../plan.ts';
import { type CardField, fieldOf, ID, isItemKind, statusIn, type ValueField } from './fields.ts';

/** A card's lines, sorted by what they are. */
export interface Body {
  items: WrittenItem[];
  fields: WrittenField[];
  /** Everything else. A code fence or a comment is here once, by its first line. */
  prose: { line: FileLine; section?: CardSection }[];
}

export interface WrittenItem extends ListLine {
  line: FileLine;
  /** Wrapped text and plain bullets below it. */
  more: FileLine[];
  id?: { id: string; length: number };
  kind: CardItem['kind'];
}

export interface WrittenField {
  name: ValueField;
  line: FileLine;
  values: { line: FileLine; text: string }[];
}

export interface CardSection {
  kind: CardItem['kind'];
  /** That of its heading. A bold label ranks below all headings. */
  level: number;
  hasItems: boolean;
  /** A section opened under an item, as by an indented `**Verify:**`, ends with the indentation. */
  within?: { indent: number; outer?: CardSection };
}

const LABEL_LEVEL = 7;

export function readBody(lines: FileLine[], cardId: string): Body {
  const reader = new BodyReader(cardId);
  for (const line of lines) reader.read(line);
  return reader.body;
}

class BodyReader {
  readonly body: Body = { items: [], fields: [], prose: [] };
  #section?: CardSection;
  /** A label such as `**Note:**` takes the plain bullets below it, but boxes are still the section's. */
  #bulletsAreItems = false;
  #item?: WrittenItem;
  #field?: WrittenField;
  #afterBlank = false;

  constructor(readonly cardId: string) {}

  read(line: FileLine): void {
    if (isBlank(line) || line.underline || (!line.literal && isRule(line))) {
      this.#afterBlank = true;
      return;
    }
    if (line.literal) this.#addProse(line);
    else if (this.#readStatus(line)) return;
    else this.#readText(line);
    this.#afterBlank = line.literal !== undefined;
  }

  /** Main adds and drops this line, so it must not change how its neighbours are read. */
  #readStatus(line: FileLine): boolean {
    const label = line.heading || !/status/i.test(line.text) ? undefined : labelOf(line);
    const isStatus = label?.name === 'status' && statusIn(label.value) && (label.marked || indentOf(line) < 2);
    if (isStatus) this.body.fields.push({ name: 'status', line, values: [{ line, text: label.value }] });
    return Boolean(isStatus);
  }

  #readText(line: FileLine): void {
    while (this.#section?.within && indentOf(line) < this.#section.within.indent)
      this.#section = this.#section.within.outer;
    const listed = line.heading ? undefined : listLineOf(line);
    const text = line.text.slice(listed?.textAt);
    const hasId = listed && writtenIdOf(text, this.cardId);
    const isItem = listed && (listed.box || hasId);
    const isBoxedTarget = listed?.box && !hasId && this.#field?.name === 'targets' && isOnePath(text.trim());
    const label = isItem ? undefined : labelOf(line);
    const field = fieldOf(label);
    const isInItem = this.#item !== undefined && !line.heading && indentOf(line) > indentOf(this.#item.line) + 1;
    const isListedItem = listed && this.#section && this.#bulletsAreItems && !this.#field;
    const isOtherLabel = label && !listed && (label.marked || (this.#field && !label.value));
    const isWrapped = !(listed || isOtherLabel || this.#afterBlank || /^\s*[>|<]/.test(text));

    if (isBoxedTarget) this.#addValue(line, text);
    else if (isItem) this.#addItem(line, listed);
    else if (label && field && (label.marked || !(isInItem || isListedItem))) this.#open(field, label, line, isInItem);
    else if (this.#item && (isInItem || isWrapped)) this.#item.more.push(line);
    else if (isOtherLabel) this.#openOther(label, line);
    else if (this.#field && this.#takesValue(this.#field, listed)) this.#addValue(line, text);
    else if (listed && this.#section && this.#bulletsAreItems && !saysNone(text)) this.#addItem(line, listed);
    else {
      this.#item = this.#field = undefined;
      this.#addProse(line);
    }
  }

  #addValue(line: FileLine, text: string): void {
    this.#field?.values.push({ line, text: fieldValue(text) });
  }

  /** A value may be a list or several lines, or wrap after a comma. */
  #takesValue({ name, values }: WrittenField, listed: ListLine | undefined): boolean {
    const last = values.at(-1);
    if (!last) return true;
    if (name !== 'targets' && name !== 'depends') return false;
    const isInline = last.line === this.#field?.line;
    return listed
      ? !isInline || !(this.#afterBlank || listLineOf(last.line))
      : !this.#afterBlank && (!isInline || last.text.endsWith(','));
  }

  #open(field: CardField, label: Label, line: FileLine, isInItem: boolean): void {
    this.#item = this.#field = undefined;
    if (field === 'prose') this.#openOther(label, line);
    else if (isItemKind(field)) this.#openSection(field, label, line, isInItem);
    else {
      this.#field = { name: field, line, values: label.value ? [{ line, text: label.value }] : [] };
      this.body.fields.push(this.#field);
      if (line.heading) this.#closeSection(line.heading.level);
    }
  }

  #openSection(kind: CardItem['kind'], { value, valueAt }: Label, line: FileLine, isInItem: boolean): void {
    const within = isInItem ? { indent: indentOf(line), outer: this.#section } : undefined;
    this.#section = { kind, level: line.heading?.level ?? LABEL_LEVEL, hasItems: false, within };
    this.#bulletsAreItems = true;
    const isGate = kind !== 'do' && value !== '' && !value.endsWith(':') && !saysNone(value);
    if (isGate) this.#addItem(line, { textAt: valueAt });
    else if (value) this.body.prose.push({ line });
  }

  #openOther(label: Label, line: FileLine): void {
    this.#item = this.#field = undefined;
    if (line.heading || !label.value) this.#closeSection(line.heading?.level ?? LABEL_LEVEL);
    if (!line.heading) this.#bulletsAreItems = this.#section?.kind !== 'do';
    this.body.prose.push({ line, section: label.value ? this.#section : undefined });
  }

  #closeSection(level: number): void {
    if (this.#section && level <= this.#section.level) this.#section = undefined;
  }

  #addItem(line: FileLine, listed: ListLine): void {
    const id = writtenIdOf(line.text.slice(listed.textAt), this.cardId);
    const kind = gateKindOf(id?.id ?? '') ?? this.#section?.kind ?? 'do';
    this.#item = { box: listed.box, textAt: listed.textAt, line, more: [], id, kind };
    this.body.items.push(this.#item);
    this.#field = undefined;
    if (this.#section) this.#section.hasItems = true;
  }

  #addProse(line: FileLine): void {
    const { literal } = line;
    const listsTargets = this.#field?.name === 'targets' && literal?.kind === 'fence' && !literal.missingEnd;
    if (listsTargets && !/^\s*(```|~~~)/.test(line.text)) this.#addValue(line, line.text);
    else if (!literal || line === literal.lines[0]) this.body.prose.push({ line, section: this.#section });
  }
}

/** An ID such as `S2.O1` makes its item a gate in any section. */
function gateKindOf(id: string): CardItem['kind'] | undefined {
  if (/\.O\d+$/i.test(id)) return 'objective';
  return /\.J\d+$/i.test(id) ? 'judgment' : undefined;
}

const isOnePath = (text: string): boolean => !/\s/.test(text) && /\/|\.\w/.test(text);

/** A line that starts with a bullet, a number or a box. Places are counted from the start of the line. */
interface ListLine {
  /** What is between the box's brackets. */
  box?: { at: number; mark: string; ticked: boolean };
  textAt: number;
}

const BULLET =
  /^[\s\u200b\ufeff]{0,200}(?:(?:\\?[-*+•◦▪–—]|\d{1,9}\\?[.)])(?:\s+|(?=\\?\[))|(?=\\?\[)|[☐☑☒✅⬜]\ufe0f?\s*)/;
const BOX = /^(\\?\[)(\s{0,3}(?:[xXхХ×✓✔✅~/?!>.-]\ufe0f?\s{0,3})?)\\?\](?![(:])\*?\s*/;
const TICKED = /[xXхХ×✓✔✅]/;

const WRAPPED_ID = new RegExp(`^(?:\\*\\*|\`)?\\\\?\\[(${ID})\\\\?\\](?!\\()(?:\\*\\*|\`)?\\s*`);
const BARE_ID = new RegExp(`^(?:\\*\\*|\`)?(${ID})(?:\\*\\*|\`)?(?::\\*\\*|(?=(\\s{0,9}[—–:-])\\s)|(?=\\s|$))`);

export function listLineOf({ text }: Pick<FileLine, 'text'>): ListLine | undefined {
  const bullet = BULLET.exec(text)?.[0];
  if (bullet === undefined) return undefined;
  const [whole, opener = '', mark = ''] = BOX.exec(text.slice(bullet.length)) ?? [];
  if (!whole) return bullet.trim() ? { textAt: bullet.length } : undefined;
  const box = { at: bullet.length + opener.length, mark, ticked: TICKED.test(mark) };
  return { box, textAt: bullet.length + whole.length };
}

/** The ID that an item's text starts with: `[S2.D1]`, `S2.D1 —`, or `[D1]` for short. */
export function writtenIdOf(text: string, cardId: string): { id: string; length: number } | undefined {
  const wrapped = WRAPPED_ID.exec(text);
  const [whole, id, separator] = wrapped ?? BARE_ID.exec(text) ?? [];
  if (!whole || !id) return undefined;
  if (wrapped && /^[DOJ]\d+$/.test(id)) return { id: `${cardId}.${id}`, length: whole.length };
  const isOwn = id.toLowerCase().startsWith(`${cardId.toLowerCase()}.`) && /\d$/.test(id);
  const isId = isOwn || (/\.[DOJM]\d+$/.test(id) && (wrapped || separator));
  return isId ? { id, length: whole.length } : undefined;
}

/** Whether the line is an item whose ID names this card. */
export function isItemOf(cardId: string, line: FileLine): boolean {
  const listed = listLineOf(line);
  return Boolean(listed && writtenIdOf(line.text.slice(listed.textAt), cardId)?.id.startsWith(`${cardId}.`));
}
