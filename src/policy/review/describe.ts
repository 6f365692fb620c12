import { listOf, oneLine, plural, shortHash } from '../../base/text.ts';
import { describeLine } from './comments.ts';
import { type ReviewEntry, unreviewed } from './list.ts';
import { labelsOf } from './reasons.ts';

/** The list in plain lines, for the user and for Main. */
export function describeReview(entries: ReviewEntry[]): string {
  const waiting = unreviewed(entries);
  const reopened = entries.filter(({ standing }) => standing === 'reopened');
  const reviewed = entries.filter(({ standing }) => standing === 'reviewed').map(({ id }) => id);
  return [
    waiting.length > 0 ? `${countToReview(waiting)}.` : 'Nothing is left to review.',
    waiting.map(describeEntry).join('\n'),
    reopened.length > 0 && `Open again:\n${reopened.map(describeEntry).join('\n')}`,
    reviewed.length > 0 && `Reviewed: ${listOf(reviewed, 30)}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** "20 steps to review, 3 of which need an eye" */
export function countToReview(waiting: ReviewEntry[]): string {
  const marked = waiting.filter(({ reasons }) => reasons.length > 0).length;
  const some = `, ${marked} of which ${marked === 1 ? 'needs' : 'need'} an eye`;
  return `${plural(waiting.length, 'step')} to review${marked > 0 && waiting.length > 1 ? some : ''}`;
}

function describeEntry({ id, title, commits, reasons, comments }: ReviewEntry): string {
  const labels = reasons.length > 0 ? `: ${labelsOf(reasons).join(', ')}` : '';
  const said = comments.map(
    ({ text, place, sent, by }) =>
      `${sent ? 'Comment' : 'Draft'}${by ? ` by ${by}` : ''}${place ? ` on ${describeLine(place)}` : ''}: ${text}`,
  );
  return [
    `${id} — ${oneLine(title)} (${commits.map(shortHash).join(', ')})${labels}`,
    ...[...reasons.map(({ text }) => text), ...said].map((text) => `    ${oneLine(text)}`),
  ].join('\n');
}
