import { digestOf, union } from '../../base/data.ts';
import { oneLine } from '../../base/text.ts';
import { codeSpans, rewriteSpans } from '../markdown/code-spans.ts';
import { type FileLine, firstWord, saysNone, sourceText, visible } from '../markdown/markdown.ts';
import { type Card, type CardItem, type CardStatus, ITEM_LETTERS } from '../plan.ts';
import type { Warn } from '../plan-warnings.ts';
import { type Body, readBody, type WrittenField, type WrittenItem } from './body.ts';
import { type CardHeading, MAX_RACERS, racersIn, riskIn, statusIn, type ValueField } from './fields.ts';
import { commandsIn } from './gate-commands.ts';
import { notesIn } from './notes.ts';
import { warnInCard } from './warnings.ts';

/** A card with the places of its parts, for editing. What depends on the rest of the plan is filled in once all cards are known. */
export interface ReadCard {
  card: Omit<Card, 'dependsOn' | 'unread'>;
  lines: FileLine[];
  body: Body;
  /** The Status fields that were understood. */
  statuses: WrittenField[];
}

/** A field with one value: its name, what a value means, and what to write if it means nothing. */
type Reader<Meaning> = [name: ValueField, read: (value: string) => Meaning | undefined, wanted: string];

const STATUS: Reader<CardStatus> = ['status', (value) => statusIn(value)?.meaning, 'open, done, skipped or parked'];
const RISK: Reader<Card['risk']> = ['risk', (value) => riskIn(value)?.meaning, 'low, normal or high'];
const RACE: Reader<number> = ['race', racersIn, `a number of builders from 2 to ${MAX_RACERS}, or none`];
const PROFILE: Reader<string> = ['profile', (value) => firstWord(value) || undefined, "a profile's name"];
const ROLE: Reader<string> = ['role', (value) => roleNameIn(value), "a role's name"];

export function readCard(text: string, { id, title }: CardHeading, lines: FileLine[], warn: Warn): ReadCard {
  const notes = notesIn(lines);
  const noted = new Set(notes.flatMap((note) => note.lines));
  const bare = lines.filter((line) => !noted.has(line));
  const body = readBody(bare.slice(1), id);
  const prose = body.prose.map(({ line }) => (line.literal?.lines ?? [line]).map(trimmed).join('\n').trim());
  const line = lines[0]?.number ?? 1;
  const titleItem: CardItem = { id: `${id}.D1`, kind: 'do', text: title, ticked: false, line, commands: [] };
  const items = body.items.length > 0 ? itemsOf(body.items, id) : [titleItem];
  // A Status that is not read may be the user's no, and a Race says how much to spend.
  const hold: Warn = (at, cause) => warn(at, cause, id);
  const statuses = understood(body, STATUS, hold);
  const [risk] = understood(body, RISK, warn);
  const [race] = understood(body, RACE, hold);
  const [profile] = understood(body, PROFILE, warn);
  const [role] = understood(body, ROLE, warn);
  const read = { lines, body, statuses: statuses.map(({ field }) => field) };
  const card: ReadCard['card'] = {
    id,
    title,
    line,
    text: sourceText(text, lines),
    notes: union(notes.map((note) => note.text).filter(Boolean)),
    ...(notes.length > 0 && { bareText: bare.map((each) => each.text).join('\n') }),
    prose,
    digest: cardDigest(read, title, items, prose),
    status: statuses[0]?.meaning ?? statusByBoxes(body),
    statusStated: statuses.length > 0,
    ...(profile && { profile: { name: profile.meaning, line: profile.field.line.number } }),
    ...(role?.meaning && { role: { name: role.meaning, line: role.field.line.number } }),
    risk: risk?.meaning ?? 'normal',
    ...(race && race.meaning > 1 && { race: race.meaning }),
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

function itemsOf(written: WrittenItem[], cardId: string): CardItem[] {
  const taken = new Set(written.map(({ id }) => id?.id.toLowerCase()));
  const counts = { do: 0, objective: 0, judgment: 0 };
  const nextId = (kind: CardItem['kind']): string => {
    let id: string;
    do id = `${cardId}.${ITEM_LETTERS[kind]}${++counts[kind]}`;
    while (taken.has(id.toLowerCase()));
    return id;
  };
  return written.map(({ line, more, textAt, id, kind, box }) => {
    const lines = [line.text.slice(textAt + (id?.length ?? 0)), ...more.map(({ text }) => text)];
    const joined = lines.map(visible).join(' ');
    const text = joined.trim().replace(/^[—–:-] +/, '');
    const commands = kind === 'objective' ? commandsIn(text) : [];
    return { id: id?.id ?? nextId(kind), kind, text, ticked: box?.ticked ?? false, line: line.number, commands };
  });
}

function statusByBoxes({ items }: Body): CardStatus {
  return items.some(({ box }) => box) && items.every(({ box }) => box?.ticked ?? true) ? 'done' : 'open';
}

/** The fields of one name whose value makes sense. The first of them counts. */
function understood<Meaning>(body: Body, [name, read, wanted]: Reader<Meaning>, warn: Warn) {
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
function cardDigest(
  { body, statuses }: Omit<ReadCard, 'card'>,
  title: string,
  items: CardItem[],
  prose: string[],
): string {
  const asked = items.map(({ id, kind, text }) => [id, kind, text]);
  const fields = body.fields
    .filter((field) => !statuses.includes(field) && field.name !== 'race')
    .map(({ name, values }) => [name, values.map(({ text }) => text)]);
  return digestOf([title, asked, fields, prose]);
}

const trimmed = ({ text }: FileLine): string => text.trim();

const EVERYTHING = /^[_*(]{0,3}(?:tbd|any|all|fill|(?:the )?whole project)[_*).]{0,3}$/i;
const REMARK_IN_BRACKETS = / [_*]?\([^()]*\)[_*]?(?!\/)/g;
const REMARK_AT_END = /(?<=[/.*\0][^ ]{0,200})(?::| [—–#]| --?) | [—–] /;
/** Commas part paths, except in a glob's braces. */
const BETWEEN_COMMAS = /(?:\{[^{}]*\}|[^,;])+/g;
/** So does a space between two things that each look like a path. */
const BETWEEN_PATHS = /(?<=\/|\.\w{1,5}) (?:and )?(?=[^ ]{0,200}[/.])/;

/** The paths and globs in one line of a card's Target files, without the remarks on them. */
function targetsIn(value: string): string[] {
  if (saysNone(value) || EVERYTHING.test(value)) return [];
  // Code is taken as it stands, so it is masked while the rest is cut up.
  const spans = codeSpans(value);
  const masked = rewriteSpans(value, { inside: (_, index) => `\0${index}\0` });
  const [list = ''] = masked.replace(REMARK_IN_BRACKETS, '').split(REMARK_AT_END, 1);
  const paths = (list.match(BETWEEN_COMMAS) ?? []).flatMap((part) => {
    const quoted = [...part.matchAll(/\0(\d+)\0/g)].map(([, index]) => spans[Number(index)]?.code ?? '');
    if (quoted.length > 0) return quoted;
    return barePaths(part).filter((path) => spans.length === 0 || /^\S*[/.]\S*$/.test(path));
  });
  return paths.map(normalPath).filter(Boolean);
}

/** Why a target is unlikely to match what was meant. */
function doubtAbout(target: string): string | undefined {
  if (/^(?:[/~]|[A-Za-z]:\/)|(?:^|\/)\.\.(?:\/|$)/.test(target)) return "Write it from the project's folder.";
  return target.includes(' ') && !/\/|\.\w/.test(target) ? 'Write a path, and end a folder with "/".' : undefined;
}

const barePaths = (part: string): string[] =>
  part
    .replace(/^ and /, '')
    .split(BETWEEN_PATHS)
    .map((path) => path.trim().replace(/^\[([^[\]]+)\]\([^()]*\)$|^["“'](.*)["”']$/, '$1$2'))
    .map((path) => path.replace(/\\([[\]_*])/g, '$1').replace(/(?<=[\w/])\.$/, ''));

const normalPath = (path: string): string =>
  path
    .replace(/\\(?![[\]()])/g, '/')
    .replace(/^\.\/(?=.)/, '')
    .replace(/^\.\/?$/, '**');
