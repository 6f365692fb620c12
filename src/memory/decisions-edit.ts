// What Pitwall writes to DECISIONS.md. Making an edit twice is the same as making it once.

import { editFile } from '../base/files/files.ts';
import { decisionsPath, type MemoryFolder } from '../base/project.ts';
import { redact } from '../base/secrets/redact.ts';
import { applySplices, detectLineEnding, insertion, oneLine } from '../base/text.ts';
import { decisionIdAfter, entryLines, idOfEntry, parseDecisions, type Scope } from './decisions.ts';
import { type FileLine, labelOf } from './markdown/markdown.ts';
import { appendLines, blockQuote } from './markdown/write.ts';

interface Head {
  title: string;
  /** Milliseconds since the epoch. */
  at: number;
}

export interface Authorization extends Head {
  step?: string;
  question?: string;
  answer: string;
  /** The user's own. */
  words?: string;
  /** Text that the yes overwrote. */
  replaced?: string;
  /** The ID that the step had before it was renumbered. */
  formerly?: string;
}

/** A decision, or what a specialist found. */
export interface NewEntry extends Head {
  kind: 'decision' | 'report';
  text: string;
  summary?: string;
  /** Without it, the entry applies to every step. */
  scope?: Scope;
}

/** A change to an entry that is there. */
export interface Amendment {
  id: string;
  status?: string;
  scope?: Scope;
}

export function recordAuthorization(project: MemoryFolder, authorization: Authorization): string {
  const { step, formerly } = authorization;
  return append(project, { ...authorization, scope: step ? [{ id: step }] : [] }, '**Kind:** authorization', [
    ...(formerly ? [`**Formerly:** ${formerly}`] : []),
    `**Answer:** ${inline(authorization.answer)}`,
    ...blockQuote('Question', authorization.question),
    ...blockQuote("The user's words", authorization.words),
    ...blockQuote('What it replaced', authorization.replaced),
  ]);
}

export function recordEntry(project: MemoryFolder, entry: NewEntry): string {
  const isReport = entry.kind === 'report';
  return append(project, entry, isReport ? '**Kind:** report' : '**Status:** accepted', [
    ...(entry.summary ? [`**Summary:** ${inline(entry.summary)}`] : []),
    ...blockQuote(isReport ? 'Report' : 'Decision', entry.text),
  ]);
}

export function amendEntries(project: MemoryFolder, amendments: Amendment[]): void {
  const file = decisionsPath(project);
  if (amendments.length > 0)
    editFile(file, (text) => amendments.reduce((edited, each) => amend(edited, file, each), text));
}

function amend(text: string, file: string, { id, status, scope }: Amendment): string {
  const entry = entryLines(text, file).find((lines) => idOfEntry(lines) === id) ?? [];
  const lineOf = (name: string) => entry.find((line) => !line.literal && labelOf(line)?.name === name);
  const replacing = ({ start, text: old }: FileLine, now: string) => ({ start, end: start + old.length, text: now });
  const [scopeLine, statusLine] = [lineOf('applies to'), lineOf('status')];
  if (!scopeLine) return text;
  const splices = scope ? [replacing(scopeLine, appliesTo(scope))] : [];
  const stated = `**Status:** ${status}`;
  if (status)
    splices.push(
      statusLine ? replacing(statusLine, stated) : insertion(scopeLine.start, stated + detectLineEnding(text)),
    );
  return applySplices(text, splices);
}

/** Appends the next numbered entry, unless one already records this. Gives its ID. */
function append(
  project: MemoryFolder,
  { title, scope = [], at }: Head & { scope?: Scope },
  kind: string,
  body: string[],
): string {
  const date = new Date(at).toISOString();
  const fields = [kind, `**Date:** ${date}`, ...(scope.length > 0 ? [appliesTo(scope)] : [])];
  const linesOf = (id: string) => [`## ${id} — ${inline(title)}`, '', ...fields, ...body].map((line) => line.trimEnd());
  const file = decisionsPath(project);
  const withoutId = (entry: string) => entry.replace(/\r\n?/g, '\n').replace(/ADR-\d+/, '');
  const wanted = withoutId(linesOf('ADR-0').join('\n'));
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

const appliesTo = (scope: Scope): string => `**Applies to:** ${describeScope(scope)}`;

export const describeScope = (scope: Scope): string =>
  scope
    .map(({ id, title }) => (title ? `${inline(id)} (“${inline(redact(title).replace(/[()“”<]/g, ''))}”)` : inline(id)))
    .join(', ');

const inline = (text: string): string => oneLine(text).replace(/<(?=[!/?a-z])/gi, '\\<');
