import { formatClock } from '../../base/format.ts';
import { fieldWith, insert, textOf } from '../dialogs/field.ts';
import { prompt } from '../dialogs/prompt.ts';
import { lastCall } from '../last-call.ts';
import { pagePane } from '../panes/page.ts';
import { stacked } from '../panes/pane.ts';
import { MARK } from '../parts/marks.ts';
import type { Remark } from '../sources/history.ts';
import type { Recent } from '../sources/recent.ts';
import { fit, type Line } from '../text/lines.ts';
import { inline } from '../text/markdown.ts';
import { accent, bold, dim, type Style, styled, type Text } from '../text/style.ts';
import type { View } from './view.ts';

const COMPOSER_ROWS = 3;

const LOOKS: Partial<Record<Remark['type'], [mark: Text, style?: Style]>> = {
  decision: [accent('▸')],
  opened: [MARK.live, 'bold'],
  attempt: [MARK.sentBack],
  question: [MARK.waiting, 'warn'],
  landed: [MARK.passed, 'bold'],
  command: [bold(accent('/')), 'accent'],
  output: [' '],
  notice: [dim('·')],
};

export const main: View = {
  name: 'main',
  title: 'Main',
  about: 'what Main decided and why, over a composer for commands. Letters type there.',
  opens: ['2'],
  keys: [],
  type: (text) => prompt(textOf(insert(fieldWith(), text))),

  layout(state, { width, height }) {
    const { remarks } = state.history;
    const composer = !state.dialog && {
      id: 'composer',
      title: 'Command',
      rows: [[accent('/ '), dim('Type a command. With nothing typed, tab goes to the live worker.')]],
      width,
      height: COMPOSER_ROWS,
    };
    const lines = remarks.count
      ? linesOf(remarks, remarks.count)
      : [dim('Nothing has been decided yet. Type run to start.')];
    const frame = {
      id: 'remarks',
      title: 'Main',
      aside: dim('routing is code and costs no tokens'),
      width,
      height: height - (composer ? COMPOSER_ROWS : 0),
    };
    return stacked(pagePane(state, frame, { lines, dropped: remarks.dropped, follows: true }), composer);
  },
};

const linesOf = lastCall(({ items }: Recent<Remark>, _count: number): Line[] => {
  const stepWidth = Math.min(8, Math.max(...items.map(({ step = '' }) => step.length)));
  return items.map(({ at, type, step, text }) => {
    const [mark, style] = LOOKS[type] ?? [dim('·'), 'dim'];
    return {
      lead: [dim(formatClock(at)), '  ', fit(step, stepWidth), '  ', mark, ' '],
      body: styled(style, inline(text)),
    };
  });
});
