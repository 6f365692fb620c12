import { readUserFile } from '../base/files/files.ts';
import { decisionsPath, type MemoryFolder } from '../base/project.ts';
import { ID, looksLikeId } from './cards/fields.ts';
import { type FileLine, firstWord, isBlank, labelOf, readLines, sourceText, visible } from './markdown/markdown.ts';
import { refuseConflict } from './steps.ts';

export interface DecisionEntry {
  /** Such as `ADR-003`. */
  id: string;
  title: string;
  line: number;
  /** The whole entry as written, heading included. */
  text: string;
  kind: 'decision' | 'authorization' | 'report';
  /** The first word of its Status in lower case; `accepted` if it has none, or one that means the same. */
  status: string;
  /** The cards that it says it applies to. Empty means all. */
  steps: string[];
  /** By ID, the title of the card that is meant, where it gives one. */
  titles: Record<string, string | undefined>;
  /** Milliseconds since the epoch, if it has a date. */
  at?: number;
  /** For the record of a renumbered card, the ID that it had. */
  formerly?: string;
}

/** What an entry applies to: errands, and cards with their titles. */
export type Scope = { id: string; title?: string }[];

const HEADING = /^\P{L}{0,9}ADR[-‑–_ ]?(\d{1,9})(?!\d)[\]*_]{0,2} ?(?:[—–:：.)|·-]{1,2} ?)?(.*)$/isu;
const WHOLE_ID = new RegExp(`^${ID}$`);
const STEP_FIELDS = ['applies to', 'step', 'steps', 'card', 'cards'];

export function readDecisions(project: MemoryFolder): DecisionEntry[] {
  const file = decisionsPath(project);
  const text = readUserFile(file) ?? '';
  if (text.includes('<<<<<<< ')) refuseConflict(readLines(text, file), file);
  return parseDecisions(text, file);
}

export const parseDecisions = (text: string, file: string): DecisionEntry[] =>
  entryLines(text, file).map((lines) => decisionOf(text, lines));

export function entryLines(text: string, file: string): FileLine[][] {
  const entries: FileLine[][] = [];
  let open: FileLine[] | undefined;
  for (const line of readLines(text, file)) {
    if (line.heading && HEADING.test(line.heading.title)) {
      open = [];
      entries.push(open);
    } else if (line.heading && line.heading.level <= (open?.[0]?.heading?.level ?? 0) && !isSectionOfEntry(line)) {
      open = undefined;
    }
    open?.push(line);
  }
  return entries;
}

export const idOfEntry = ([first]: FileLine[]): string => idOf(Number(HEADING.exec(first?.heading?.title ?? '')?.[1]));

export const decisionIdAfter = (ids: string[]): string =>
  idOf(ids.reduce((most, id) => Math.max(most, Number(id.slice('ADR-'.length))), 0) + 1);

const idOf = (number: number): string => `ADR-${String(number).padStart(3, '0')}`;

const isSectionOfEntry = (line: FileLine): boolean =>
  /^(?:status|context|decision|consequences|alternatives)$/.test(labelOf(line)?.name ?? '');

function decisionOf(text: string, lines: FileLine[]): DecisionEntry {
  const [, , title = ''] = HEADING.exec(lines[0]?.heading?.title ?? '') ?? [];
  const fields = fieldsOf(lines.slice(1).filter((line) => !line.literal && !isBlank(line)));
  const scope = STEP_FIELDS.map((name) => fields.get(name)).find(Boolean) ?? '';
  return {
    id: idOfEntry(lines),
    title: lines[0]?.heading?.title.startsWith('**') ? title.replace(/^\*\* ?|\*\*$/g, '') : title,
    line: lines[0]?.number ?? 1,
    text: sourceText(text, lines),
    kind: kindIn(firstWord(fields.get('kind') ?? '')),
    status: statusIn(fields.get('status') ?? ''),
    steps: stepsIn(scope),
    titles: Object.fromEntries([...scope.matchAll(/([\w.-]+) \(“([^()]*)”\)/g)].map(([, id, named]) => [id, named])),
    at: Date.parse(fields.get('date') ?? '') || undefined,
    formerly: fields.get('formerly'),
  };
}

function statusIn(value: string): string {
  const word = firstWord(value.replace(/~~[^~]*~~(?=.*\p{L})/gu, ''));
  return /^(?:|accept|approved|agreed|adopted|decided|active|final)$/.test(word) ? 'accepted' : word;
}

function kindIn(word: string): DecisionEntry['kind'] {
  if (/^authori[sz]ation$/.test(word)) return 'authorization';
  return word === 'report' ? 'report' : 'decision';
}

/** Only a plain list narrows a decision: showing it too widely does less harm than hiding it. */
function stepsIn(scope: string): string[] {
  const words = scope.replace(/\([^()]*\)|\.$/g, '').split(/[\s,;`*]+/);
  const ids = words.filter((word) => !/^(?:|and|only|steps?|cards?)$/i.test(word));
  const isId = (word: string) =>
    /^[a-z]+:\d+$/.test(word) || (WHOLE_ID.test(word) && looksLikeId(word) && !/\d-[A-Z]/.test(word));
  return ids.every(isId) ? ids : [];
}

/** The first value of each label: on its line, or on the next as under "### Status". */
function fieldsOf(lines: FileLine[]): Map<string, string> {
  const fields = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    const label = labelOf(line);
    const below = lines[index + 1];
    if (!label || fields.has(label.name)) continue;
    fields.set(label.name, label.value || (below && !below.heading ? visible(below.text) : ''));
  }
  return fields;
}
