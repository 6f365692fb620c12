import { Box } from 'ink';
import { inline } from '../../src/base/styled/markdown.ts';
import { accent, dim, spokenAs, warn } from '../../src/base/styled/style.ts';
import { jobOf, runsOf } from '../../src/policy/context.ts';
import { liveRuns, shownRun } from '../../src/store/selectors/runs.ts';
import { selectedStep } from '../../src/store/selectors/steps.ts';
import type { State } from '../../src/store/state.ts';
import { type Size, useDashboard, useTerminalSize } from '../hooks/index.ts';
import { viewNamed } from '../key-table.ts';
import { Area, Item, MARK } from '../ui/index.ts';

const MOST_FEEDBACK_ROWS = 4;

const LEADS = { busy: accent('…'), done: MARK.passed, failed: MARK.failed, hint: spokenAs('', warn('›')) };

/** A narrow screen needs a second row more than a wide one, and so gives it up later. */
export const whyRows = ({ width, height }: Size): number => (height >= (width < 110 ? 20 : 36) && width < 160 ? 2 : 1);

/** Why Main does what it does; or, for a while, what the last key had to say. Its height stays, so that panes do. */
export function WhyLine() {
  const { width, height } = useTerminalSize();
  const feedback = useDashboard((state) => state.feedback);
  const reason = useDashboard(reasonOf);
  const rows = whyRows({ width, height });

  return (
    <Box paddingX={1} minHeight={rows} flexShrink={0}>
      <Area width={width - 2}>
        {feedback ? (
          <Item
            lead={LEADS[feedback.kind]}
            wrap={MOST_FEEDBACK_ROWS}
            dimColor={feedback.kind === 'busy'}
            color={feedback.kind === 'failed' ? 'bad' : undefined}
          >
            {inline(feedback.text)}
          </Item>
        ) : (
          <Item lead={dim('Why:')} wrap={rows}>
            {inline(reason)}
          </Item>
        )}
      </Area>
    </Box>
  );
}

/** With several at work, it is about the selected step. */
function reasonOf(state: State): string {
  const { status, files } = state;
  if (status.state === 'idle' && status.steps.length + status.errands.length === 0)
    return 'There are no cards yet, so nothing runs.';
  const [count, step] = [liveRuns(state).length, selectedStep(state)?.id];
  if (status.state !== 'running' || files.state.paused || count < 2 || !step) return inKeys(state, status.reason);
  const run = runsOf(jobOf(files.state, step)).find(({ id }) => id === shownRun(state)?.id);
  return run?.reason ?? `${count} workers are running, and Tab goes through them.`;
}

/** What the status says to type is a key here, unless letters type. */
function inKeys({ view }: State, reason: string): string {
  const keyed = viewNamed(view).type ? reason : reason.replaceAll('`pitwall run`', '`s`');
  return keyed.replaceAll('`pitwall ', '`/');
}
