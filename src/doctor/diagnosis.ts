import { oneLine, plural } from '../base/text.ts';

export interface Diagnosis {
  /** With a `problem`, work cannot go on; a `warning` may be one. */
  level: 'fact' | 'idea' | 'ok' | 'warning' | 'problem';
  subject: string;
  text: string;
  fix?: string;
}

const MARKS = { fact: '·', idea: '+', ok: '✓', warning: '!', problem: '✗' };

export const describeDiagnosis = ({ level, subject, text, fix }: Diagnosis): string =>
  `${MARKS[level]} ${oneLine(subject)}: ${oneLine(text)}${fix ? `\n    ${oneLine(fix)}` : ''}`;

export function sumUp(findings: Diagnosis[]): string {
  const counts = (['problem', 'warning'] as const).flatMap((level) => {
    const { length } = findings.filter((finding) => finding.level === level);
    return length > 0 ? plural(length, level) : [];
  });
  return counts.length > 0 ? `${counts.join(' and ')}.` : 'All is well.';
}
