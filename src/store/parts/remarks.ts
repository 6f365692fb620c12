import { formatClock } from '../../base/format.ts';
import { lastCall } from '../../base/last-call.ts';
import { cut, fit, type Line, measure } from '../../base/styled/lines.ts';
import { inline } from '../../base/styled/markdown.ts';
import { accent, bold, dim, type Style, styled, type Text } from '../../base/styled/style.ts';
import { pagePane } from '../panes/page.ts';
import { type Frame, inside, type Pane } from '../panes/pane.ts';
import type { Remark } from '../sources/history.ts';
import type { Recent } from '../sources/recent.ts';
import type { State } from '../state.ts';
import { MARK } from './marks.ts';

const LOOKS: Partial<Record<Remark['type'], [mark: Text, style?: Style]>> = {
  decision: [accent('▸')],
  opened: [MARK.live, 'bold'],
  attempt: [MARK.sentBack],
  breach: [MARK.failed, 'warn'],
  question: [MARK.waiting, 'warn'],
  landed: [MARK.passed, 'bold'],
  command: [bold(accent('/')), 'accent'],
  output: [' '],
  notice: [dim('·')],
};

/** What Main decided and what came of it: for one step, or for all. If `brief`, each takes one row. */
export function remarksPane(state: State, frame: Frame, { step, brief }: { step?: string; brief?: boolean }): Pane {
  const { remarks } = state.history;
  const lines = remarkLines(remarks, remarks.count, step, brief ? inside(frame).width : undefined);
  const empty = step ? 'Nothing about this step is in the recent journal.' : 'Nothing has been decided yet.';
  return pagePane(state, frame, {
    lines: lines.length ? lines : [dim(empty)],
    dropped: step ? 0 : remarks.dropped,
    follows: true,
  });
}

const remarkLines = lastCall(({ items }: Recent<Remark>, _count: number, only?: string, width?: number): Line[] => {
  const stepWidth = Math.min(10, Math.max(...items.map(({ step = '' }) => step.length)));
  return items
    .filter(({ step }) => !only || step === only)
    .map(({ at, type, step, text }) => {
      const [mark, style] = LOOKS[type] ?? [dim('·'), 'dim'];
      const lead = [dim(formatClock(at)), '  ', !only && [fit(step, stepWidth), '  '], mark, ' '];
      const body = styled(style, inline(text));
      return { lead, body: width ? cut(body, width - measure(lead)) : body };
    });
});
