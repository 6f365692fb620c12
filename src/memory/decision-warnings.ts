// Warnings for what looks meant as a decision, and reaches no worker.
import type { Problem } from '../base/errors.ts';
import { readUserFile } from '../base/files/files.ts';
import { readTemplate } from '../base/package.ts';
import { decisionsPath, type MemoryFolder } from '../base/project.ts';
import { oneLine, plainText } from '../base/text.ts';
import { type DecisionEntry, entryLines } from './decisions.ts';
import { labelOf, readLines } from './markdown/markdown.ts';
import { type Warn, warnOfHiddenText } from './plan-warnings.ts';

const ENTRY_FORM = 'Start an entry with a heading such as "## ADR-001 — Title", at the margin and in no code fence.';
const NEARLY_A_HEADING = /^[\s>\\]*(?:#|\*\*)[\s#*\\]*ADR[-‑–_ ]?\d/i;
const KNOWN_STATUS =
  /^(?:accepted|propos|draft|pending|open|super[sc]ed|replaced|withdrawn|rejected|declined|deprecated|obsolete|revoked)/;

export function decisionWarnings(project: MemoryFolder, entries: DecisionEntry[]): Problem[] {
  const file = decisionsPath(project);
  const text = readUserFile(file) ?? '';
  const problems: Problem[] = [];
  const warn: Warn = ({ number }, cause) => void problems.push({ file, line: number, cause });
  const lines = readLines(text, file);
  warnOfHiddenText(lines, warn);

  const read = new Set(entryLines(text, file).flatMap((entry) => entry.map(({ number }) => number)));
  let isTold = false;
  for (const line of lines) {
    if (read.has(line.number) || line.literal?.kind === 'comment') continue;
    const isHeading = NEARLY_A_HEADING.test(plainText(line.text));
    if (isHeading && line.literal && isExample(line.text)) continue;
    const isField = !line.literal && /^(?:status|applies to)$/.test(labelOf(line)?.name ?? '');
    if (line.heading) isTold = false;
    if (isHeading || (isField && !isTold)) warn(line, `This is in no entry, so no worker is told. ${ENTRY_FORM}`);
    isTold ||= isHeading || isField;
  }

  for (const { id, line, status } of entries.filter(({ status }) => !KNOWN_STATUS.test(status))) {
    const cause = `No worker is told of ${id}, as its status is "${oneLine(status, 40)}". Write accepted, proposed or superseded.`;
    warn({ number: line }, cause);
  }
  return problems.sort((a, b) => a.line - b.line);
}

const isExample = (heading: string): boolean =>
  /example|template|title/i.test(heading) || readTemplate('DECISIONS.md').includes(`${heading.trim()}\n`);
