// A worker's findings and report, bounded for the state.
import type { Finding, WorkerResult } from '../base/contract.ts';
import { clip, oneLine, plainText } from '../base/text.ts';
import type { Role } from '../config/types.ts';
import type { Report } from '../memory/errands.ts';
import { partOf } from './cast.ts';
import type { Work } from './files.ts';

const MAX_FINDINGS = 20;
const MAX_REPORT = 12_000;

/** A result with nothing but a summary is a short report. */
export const reportOf = ({ errand, card, now }: Work, role: Role, result: WorkerResult): Report => ({
  role: role.name,
  duty: errand && partOf(errand)?.duty,
  verdict: result.verdict,
  summary: oneLine(result.summary, 500),
  text: clip(plainText(result.report?.trim() || result.summary).trim(), MAX_REPORT),
  findings: tidy(result.findings),
  at: now,
  card: card.digest,
  heard: false,
});

export const describeFinding = ({ ref, problem, fix }: Finding): string =>
  `${ref ? `${ref}: ` : ''}${problem}${fix ? ` Fix: ${fix}` : ''}`;

export const wholeReport = ({ text, findings }: Report): string =>
  [text, findings.map((finding, at) => `${at + 1}. ${describeFinding(finding)}`).join('\n')]
    .filter(Boolean)
    .join('\n\nFindings:\n');

export const tidy = (findings: Finding[]): Finding[] =>
  findings.slice(0, MAX_FINDINGS).map(({ ids, ref, problem, fix }) => ({
    ids: ids.slice(0, MAX_FINDINGS).map((id) => oneLine(id, 60)),
    ref: ref && oneLine(ref, 200),
    problem: oneLine(problem, 1000),
    fix: fix && oneLine(fix, 600),
  }));
