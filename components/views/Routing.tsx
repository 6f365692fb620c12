import { cut, fit, type Line, measure } from '../../src/base/styled/lines.ts';
import { inline } from '../../src/base/styled/markdown.ts';
import { accent, bold, dim, type Style, type Styled, spokenAs, styled } from '../../src/base/styled/style.ts';
import { formatClock } from '../../src/base/text.ts';
import type { Remark } from '../../src/store/sources/journal.ts';
import { type Size, useDashboard } from '../hooks/index.ts';
import { MARK, ScrollText, useInside } from '../ui/index.ts';

const LOOKS: Partial<Record<Remark['type'], [mark: Styled, style?: Style]>> = {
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

/** What Main decided and what came of it: for one step, or for all. If `isBrief`, each takes one row. */
export function Routing({ step, isBrief, ...size }: Partial<Size> & { step?: string; isBrief?: boolean }) {
  const { width } = useInside(size);
  const { items: all, dropped } = useDashboard(({ journal }) => journal.remarks);
  const remarks = step ? all.filter((remark) => remark.step === step) : all;
  const stepWidth = Math.min(10, Math.max(...all.map(({ step = '' }) => step.length)));

  function at(index: number): Line {
    const remark = remarks[index];
    if (!remark)
      return dim(step ? 'Nothing about this step is in the recent journal.' : 'Nothing has been decided yet.');
    const [mark, style] = LOOKS[remark.type] ?? [dim('·'), 'dim'];
    const about = !step && [fit(remark.step, stepWidth), '  '];
    const lead = [dim(formatClock(remark.at)), '  ', about, spokenAs('', mark), ' '];
    const body = styled(style, inline(remark.text));
    return { lead, body: isBrief ? cut(body, width - measure(lead)) : body };
  }

  return (
    <ScrollText
      {...size}
      name="routing"
      subject={step}
      title="Routing"
      aside={!step && dim('costs no tokens')}
      hint={isBrief && '← shows more'}
      lines={{ length: Math.max(1, remarks.length), at }}
      dropped={step ? 0 : dropped}
      follows
    />
  );
}
