import { Box } from 'ink';
import { FileError, messageOf } from '../../src/base/errors.ts';
import { bad, bold, dim, warn } from '../../src/base/styled/style.ts';
import { problemText } from '../../src/store/selectors/condition.ts';
import type { State } from '../../src/store/state.ts';
import { useDashboard, useSize } from '../hooks/index.ts';
import { viewNamed } from '../key-table.ts';
import { Area, Item, MARK, SafeText } from '../ui/index.ts';

function fault(state: State): string | undefined {
  const { problem } = state;
  if (problem instanceof FileError) return problemText(state, problem.problem);
  return problem ? messageOf(problem) : undefined;
}

/** Standing lines under the tabs. */
export function Banners() {
  const { width } = useSize();
  const banner = useDashboard((state) => state.banner);
  const trusted = useDashboard((state) => state.trusted);
  const problem = useDashboard(fault);
  const hasDied = useDashboard(({ engine, status }) => engine === 'died' && status.state !== 'done');
  const lettersType = useDashboard(({ view }) => viewNamed(view).type !== undefined);
  const [warning, ...others] = useDashboard((state) =>
    state.files.plan.warnings.map((each) => problemText(state, each)),
  );

  return (
    <Box paddingX={1}>
      <Area width={width - 2}>
        <SafeText color="special">{banner}</SafeText>
        {!trusted && (
          <Item lead={MARK.waiting} wrap={1}>
            {warn('Not trusted, so nothing runs.')} {bold('/trust')} shows what would.
          </Item>
        )}
        {problem && (
          <Item lead={bold(MARK.failed)} wrap={3}>
            {bad(problem)} {dim('This is the last good state.')}
          </Item>
        )}
        {hasDied && (
          <Item lead={bold(MARK.failed)} wrap={1}>
            {bad('The engine died.')} Nothing is lost: press {bold(lettersType ? 'esc, then s,' : 's')} to resume.
          </Item>
        )}
        {warning && (
          <Item
            lead={MARK.waiting}
            wrap={false}
            end={dim(others.length ? `w shows all ${others.length + 1}` : 'w shows it')}
          >
            {warning}
          </Item>
        )}
      </Area>
    </Box>
  );
}
