import { type Label, labelOf, saysNone } from '../markdown/label.ts';
import { indentOf, isBlank, isRule, type Line, visible } from '../markdown/markdown.ts';
import type { Item } from '../plan.ts';
import { type Field, fieldOf, isItemKind, statusIn, type ValueField } from './fields.ts';
import { type ListLine, listLineOf, writtenIdOf } from './item-line.ts';

/** A card's lines, sorted by what they are. */
export interface Body {
  items: WrittenItem[];
  fields: WrittenField[];
  /** Everything else. A code fence or a comment is here once, by its first line. */
  prose: { line: Line; section?: Section }[];
}

export interface WrittenItem extends ListLine {
  line: Line;
  /** Wrapped text and plain bullets below it. */
  more: Line[];
  id?: { id: string; length: number };
  kind: Item['kind'];
}

export interface WrittenField {
  name: ValueField;
  line: Line;
  values: { line: Line; text: string }[];
}

export interface Section {
  kind: Item['kind'];
  /** That of its heading. A bold label ranks below all headings. */
  level: number;
  hasItems: boolean;
  /** A section opened under an item, as by an indented `**Verify:**`, ends with the indentation. */
  within?: { indent: number; outer?: Section };
}

const LABEL_LEVEL = 7;

export function readBody(lines: Line[], cardId: string): Body {
  const reader = new BodyReader(cardId);
  for (const line of lines) reader.read(line);
  return reader.body;
}

class BodyReader {
  readonly body: Body = { items: [], fields: [], prose: [] };
  #section?: Section;
  /** A label such as `**Note:**` takes the plain bullets below it, but boxes are still the section's. */
  #bulletsAreItems = false;
  #item?: WrittenItem;
  #field?: WrittenField;
  #afterBlank = false;

  constructor(readonly cardId: string) {}

  read(line: Line): void {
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
  #readStatus(line: Line): boolean {
    const label = line.heading || !/status/i.test(line.text) ? undefined : labelOf(line);
    const isStatus = label?.name === 'status' && statusIn(label.value) && (label.marked || indentOf(line) < 2);
    if (isStatus) this.body.fields.push({ name: 'status', line, values: [{ line, text: label.value }] });
    return Boolean(isStatus);
  }

  #readText(line: Line): void {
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

  #addValue(line: Line, text: string): void {
    this.#field?.values.push({ line, text: visible(text) });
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

  #open(field: Field, label: Label, line: Line, isInItem: boolean): void {
    this.#item = this.#field = undefined;
    if (field === 'prose') this.#openOther(label, line);
    else if (isItemKind(field)) this.#openSection(field, label, line, isInItem);
    else {
      this.#field = { name: field, line, values: label.value ? [{ line, text: label.value }] : [] };
      this.body.fields.push(this.#field);
      if (line.heading) this.#closeSection(line.heading.level);
    }
  }

  #openSection(kind: Item['kind'], { value, valueAt }: Label, line: Line, isInItem: boolean): void {
    const within = isInItem ? { indent: indentOf(line), outer: this.#section } : undefined;
    this.#section = { kind, level: line.heading?.level ?? LABEL_LEVEL, hasItems: false, within };
    this.#bulletsAreItems = true;
    const isGate = kind !== 'do' && value !== '' && !value.endsWith(':') && !saysNone(value);
    if (isGate) this.#addItem(line, { textAt: valueAt });
    else if (value) this.body.prose.push({ line });
  }

  #openOther(label: Label, line: Line): void {
    this.#item = this.#field = undefined;
    if (line.heading || !label.value) this.#closeSection(line.heading?.level ?? LABEL_LEVEL);
    if (!line.heading) this.#bulletsAreItems = this.#section?.kind !== 'do';
    this.body.prose.push({ line, section: label.value ? this.#section : undefined });
  }

  #closeSection(level: number): void {
    if (this.#section && level <= this.#section.level) this.#section = undefined;
  }

  #addItem(line: Line, listed: ListLine): void {
    const id = writtenIdOf(line.text.slice(listed.textAt), this.cardId);
    const kind = gateKindOf(id?.id ?? '') ?? this.#section?.kind ?? 'do';
    this.#item = { box: listed.box, textAt: listed.textAt, line, more: [], id, kind };
    this.body.items.push(this.#item);
    this.#field = undefined;
    if (this.#section) this.#section.hasItems = true;
  }

  #addProse(line: Line): void {
    const { literal } = line;
    const listsTargets = this.#field?.name === 'targets' && literal?.kind === 'fence' && !literal.missingEnd;
    if (listsTargets && !/^\s*(```|~~~)/.test(line.text)) this.#addValue(line, line.text);
    else if (!literal || line === literal.lines[0]) this.body.prose.push({ line, section: this.#section });
  }
}

/** An ID such as `S2.O1` makes its item a gate in any section. */
function gateKindOf(id: string): Item['kind'] | undefined {
  if (/\.O\d+$/i.test(id)) return 'objective';
  return /\.J\d+$/i.test(id) ? 'judgment' : undefined;
}

const isOnePath = (text: string): boolean => !/\s/.test(text) && /\/|\.\w/.test(text);
