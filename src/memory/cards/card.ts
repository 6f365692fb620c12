import { createHash } from 'node:crypto';
import { oneLine } from '../../base/text.ts';
import { firstWord, saysNone } from '../markdown/label.ts';
import { type Line, textOf, visible } from '../markdown/markdown.ts';
import type { Card, CardStatus, Item } from '../plan.ts';
import { ITEM_LETTERS } from '../plan.ts';
import type { Warn } from '../plan-warnings.ts';
import { type Body, readBody, type WrittenField, type WrittenItem } from './body.ts';
import { riskIn, statusIn, type ValueField } from './fields.ts';
import { commandsIn } from './gate-commands.ts';
import type { CardHeading } from './heading.ts';
import { doubtAbout, targetsIn } from './targets.ts';
import { warnInCard } from './warnings.ts';

/** A card with the places of its parts, for editing. What depends on the rest of the plan is filled in once all cards are known. */
export interface ReadCard {
  card: Omit<Card, 'dependsOn' | 'unread'>;
  lines: Line[];
  body: Body;
  /** The Status fields that were understood. */
  statuses: WrittenField[];
}

export function readCard(text: string, { id, title }: CardHeading, lines: Line[], warn: Warn): ReadCard {
  const body = readBody(lines.slice(1), id);
  const line = lines[0]?.number ?? 1;
  const items = body.items.length > 0 ? itemsOf(body.items, id) : [titleItem(id, title, line)];
  // A Status that is not read may be the Human's no.
  const hold: Warn = (at, cause) => warn(at, cause, id);
  const statuses = understood(
    body,
    'status',
    (value) => statusIn(value)?.meaning,
    'open, done, skipped or parked',
    hold,
  );
  const [risk] = understood(body, 'risk', (value) => riskIn(value)?.meaning, 'low, normal or high', warn);
  const [profile] = understood(body, 'profile', (value) => firstWord(value) || undefined, "a profile's name", warn);
  const [role] = understood(body, 'role', roleNameIn, "a role's name", warn);
  const read = { lines, body, statuses: statuses.map(({ field }) => field) };
  const card: ReadCard['card'] = {
    id,
    title,
    line,
    text: textOf(text, lines),
    digest: cardDigest(read, title, items),
    status: statuses[0]?.meaning ?? statusByBoxes(body),
    statusStated: statuses.length > 0,
    ...(profile && { profile: { name: profile.meaning, line: profile.field.line.number } }),
    ...(role?.meaning && { role: { name: role.meaning, line: role.field.line.number } }),
    risk: risk?.meaning ?? 'normal',
    targets: targetsOf(body, warn),
    items,
  };
  warnInCard(card, body, lines, warn);
  return { ...read, card };
}

/** "Design Advisor (advice only)" is `design-advisor`. */
const roleNameIn = (value: string): string | undefined =>
  saysNone(value)
    ? ''
    : /[\p{L}\d]+(?:[-_ ][\p{L}\d]+)*/u.exec(value)?.[0].toLowerCase().replace(/^the /, '').replaceAll(' ', '-');

function itemsOf(written: WrittenItem[], cardId: string): Item[] {
  const taken = new Set(written.map(({ id }) => id?.id.toLowerCase()));
  const counts = { do: 0, objective: 0, judgment: 0 };
  const nextId = (kind: Item['kind']): string => {
    let id: string;
    do id = `${cardId}.${ITEM_LETTERS[kind]}${++counts[kind]}`;
    while (taken.has(id.toLowerCase()));
    return id;
  };
  return written.map(({ line, more, textAt, id, kind, box }) => {
    const lines = [line.text.slice(textAt + (id?.length ?? 0)), ...more.map(({ text }) => text)];
    const text = lines
      .map(visible)
      .join(' ')
      .trim()
      .replace(/^[—–:-] +/, '');
    const commands = kind === 'objective' ? commandsIn(text) : [];
    return {
      id: id?.id ?? nextId(kind),
      kind,
      text,
      ticked: box?.ticked ?? false,
      line: line.number,
      commands,
    };
  });
}

const titleItem = (cardId: string, text: string, line: number): Item => ({
  id: `${cardId}.D1`,
  kind: 'do',
  text,
  ticked: false,
  line,
  commands: [],
});

function statusByBoxes({ items }: Body): CardStatus {
  return items.some(({ box }) => box) && items.every(({ box }) => box?.ticked ?? true) ? 'done' : 'open';
}

/** The fields of one name whose value makes sense. The first of them counts. */
function understood<Meaning>(
  body: Body,
  name: ValueField,
  read: (value: string) => Meaning | undefined,
  wanted: string,
  warn: Warn,
): { field: WrittenField; meaning: Meaning }[] {
  const found: { field: WrittenField; meaning: Meaning }[] = [];
  for (const field of body.fields.filter((each) => each.name === name)) {
    const value = field.values[0]?.text ?? '';
    const meaning = read(value);
    if (meaning === undefined) warn(field.line, `The ${name} "${oneLine(value, 40)}" is not read. Write ${wanted}.`);
    else found.push({ field, meaning });
    if (meaning !== undefined && meaning !== found[0]?.meaning) {
      warn(field.line, `The card already has a ${name}, so this one is not read. Keep one.`);
    }
  }
  return found;
}

function targetsOf({ fields }: Body, warn: Warn): string[] {
  const targets = new Set<string>();
  for (const { line, text } of fields.flatMap(({ name, values }) => (name === 'targets' ? values : []))) {
    for (const target of targetsIn(text)) {
      const doubt = doubtAbout(target);
      if (doubt) warn(line, `The target "${oneLine(target, 60)}" is unlikely to match a file. ${doubt}`);
      targets.add(target);
    }
  }
  return [...targets];
}

/** Made from what was read, so that opening, ticking and saving in another editor all leave it alone. */
function cardDigest({ body, statuses }: Omit<ReadCard, 'card'>, title: string, items: Item[]): string {
  const trimmed = ({ text }: Line) => text.trim();
  const asked = [
    title,
    items.map(({ id, kind, text }) => [id, kind, text]),
    body.fields
      .filter((field) => !statuses.includes(field))
      .map(({ name, values }) => [name, values.map(({ text }) => text)]),
    body.prose.map(({ line }) => (line.literal?.lines ?? [line]).map(trimmed).join('\n').trim()),
  ];
  return createHash('sha256').update(JSON.stringify(asked)).digest('hex').slice(0, 16);
}
