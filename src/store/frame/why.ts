import { NO_CARDS } from '../../policy/status.ts';
import { MARK } from '../parts/marks.ts';
import type { State } from '../state.ts';
import { fit, type Line, partsOf, wrap } from '../text/lines.ts';
import { inline } from '../text/markdown.ts';
import { accent, bad, dim, type Text, warn } from '../text/style.ts';

const MOST_FEEDBACK_ROWS = 4;

/** Why Main does what it does; or, for a while, what the last key had to say. Its height stays, so that panes do. */
export function whyRows(state: State): Text[] {
  const { size, feedback, status, dialog } = state;
  if (dialog) return [];
  const width = size.width - 2;
  const least = size.width < 110 && size.height >= 20 ? 2 : 1;
  const rows = wrap(
    feedback
      ? feedbackLine(feedback)
      : {
          lead: dim('Why: '),
          body: inKeys(status.reason === NO_CARDS ? 'There are no cards yet, so nothing runs.' : status.reason),
        },
    width,
  );
  const count = feedback ? Math.max(least, Math.min(rows.length, MOST_FEEDBACK_ROWS)) : least;
  return Array.from({ length: count }, (_, index) => {
    const { lead, body } = partsOf(rows[index]);
    const more = index === count - 1 && rows.length > count && [' ', partsOf(rows[count]).body];
    return [' ', fit({ lead, body: [body, more] }, width)];
  });
}

function feedbackLine({ kind, text }: NonNullable<State['feedback']>): Line {
  if (kind === 'busy') return { lead: accent('… '), body: dim(text) };
  if (kind === 'failed') return { lead: [MARK.failed, ' '], body: bad(text) };
  return kind === 'done' ? { lead: [MARK.passed, ' '], body: inKeys(text) } : { lead: warn('› '), body: text };
}

/** What the CLI says to type is a key here. */
const inKeys = (text: string): Text =>
  inline(
    text.replaceAll('`pitwall run`', '`s`').replaceAll('`pitwall pause --now`', '`P`').replaceAll('`pitwall ', '`/'),
  );
