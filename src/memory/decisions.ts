import { editFile, readUserFile } from '../base/files/files.ts';
import { decisionsPath, type MemoryFolder } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import { ID, looksLikeId } from './cards/fields.ts';
import { type FileLine, firstWord, isBlank, labelOf, readLines, sourceText, visible } from './markdown/markdown.ts';
import { appendLines, blockQuote } from './markdown/write.ts';

export interface DecisionEntry {
  /** Such as `ADR-003`. */
  id: string;
  title: string;
  line: number;
  /** The whole entry as written, heading included. */
  text: string;
  kind: 'decision' | 'authorization' | 'report';
  /** The first word of its Status in lower case; `accepted` if it has none. */
  status: string;
  /** The cards that it says it applies to. Empty means all. */
  steps: string[];
}

interface Head {
  title: string;
  step?: string;
  /** Milliseconds since the epoch. */
  at: number;
}

export interface Authorization extends Head {
  question?: string;
  answer: string;
  /** The Human's own. */
  words?: string;
  /** Text that the yes overwrote. */
  replaced?: string;
}

/** A decision, or what a specialist found. */
interface Entry extends Head {
  kind: 'decision' | 'report';
  text: string;
  summary?: string;
}

const HEADING = /^\P{L}{0,9}ADR[-‑–_ ]?(\d{1,9})(?!\d)[\]*_]{0,2} ?(?:[—–:：.)|·-]{1,2} ?)?(.*)$/isu;
const WHOLE_ID = new RegExp(`^${ID}$`);
const STEP_FIELDS = ['applies to', 'step', 'steps', 'card', 'cards'];

export function readDecisions(project: MemoryFolder): DecisionEntry[] {
  const file = decisionsPath(project);
  return parseDecisions(readUserFile(file) ?? '', file);
}

export function parseDecisions(text: string, file: string): DecisionEntry[] {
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
  return entries.map((lines) => decisionOf(text, lines));
}

export function recordAuthorization(project: MemoryFolder, authorization: Authorization): string {
  return append(project, authorization, '**Kind:** authorization', [
    `**Answer:** ${inline(authorization.answer)}`,
    ...blockQuote('Question', authorization.question),
    ...blockQuote("The Human's words", authorization.words),
    ...blockQuote('What it replaced', authorization.replaced),
  ]);
}

export function recordEntry(project: MemoryFolder, entry: Entry): string {
  const isReport = entry.kind === 'report';
  return append(project, entry, isReport ? '**Kind:** report' : '**Status:** accepted', [
    ...(entry.summary ? [`**Summary:** ${inline(entry.summary)}`] : []),
    ...blockQuote(isReport ? 'Report' : 'Decision', entry.text),
  ]);
}

/** Appends the next numbered entry, unless one already records this. Gives its ID. */
function append(project: MemoryFolder, { title, step, at }: Head, kind: string, body: string[]): string {
  const date = new Date(at).toISOString();
  const fields = [kind, `**Date:** ${date}`, ...(step ? [`**Applies to:** ${inline(step)}`] : [])];
  const linesOf = (id: string) => [`## ${id} — ${inline(title)}`, '', ...fields, ...body].map((line) => line.trimEnd());
  const file = decisionsPath(project);
  const withoutId = (entry: string) => entry.replace(/\r\n?/g, '\n').replace(/ADR-\d+/, '');
  const wanted = withoutId(linesOf(idOf(0)).join('\n'));
  let id = '';
  editFile(file, (text) => {
    const decisions = parseDecisions(text, file);
    const same = decisions.find((decision) => withoutId(decision.text) === wanted);
    id = same?.id ?? decisionIdAfter(decisions.map((decision) => decision.id));
    return same ? text : appendDecisions(text, file, linesOf(id));
  });
  return id;
}

export const appendDecisions = (text: string, file: string, lines: string[]): string =>
  appendLines(text, file, '# Decisions', lines);

export const decisionIdAfter = (ids: string[]): string =>
  idOf(ids.reduce((most, id) => Math.max(most, Number(id.slice('ADR-'.length))), 0) + 1);

const idOf = (number: number): string => `ADR-${String(number).padStart(3, '0')}`;

const isSectionOfEntry = (line: FileLine): boolean =>
  /^(?:status|context|decision|consequences|alternatives)$/.test(labelOf(line)?.name ?? '');

function decisionOf(text: string, lines: FileLine[]): DecisionEntry {
  const [, number, title = ''] = HEADING.exec(lines[0]?.heading?.title ?? '') ?? [];
  const fields = fieldsOf(lines.slice(1).filter((line) => !line.literal && !isBlank(line)));
  const scope = STEP_FIELDS.map((name) => fields.get(name)).find(Boolean) ?? '';
  return {
    id: idOf(Number(number)),
    title,
    line: lines[0]?.number ?? 1,
    text: sourceText(text, lines),
    kind: kindIn(firstWord(fields.get('kind') ?? '')),
    status: firstWord(fields.get('status') ?? '') || 'accepted',
    steps: stepsIn(scope),
  };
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

const inline = (text: string): string => oneLine(text).replace(/<(?=[!/?a-z])/gi, '\\<');
