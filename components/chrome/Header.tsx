import { basename } from 'node:path';
import { Box, Spacer, Text } from 'ink';
import { formatDuration } from '../../src/base/format.ts';
import { cut, firstToFit, measure } from '../../src/base/styled/lines.ts';
import { bold, dim, joined, type Styled, spokenAs } from '../../src/base/styled/style.ts';
import { costOf, type Totals } from '../../src/metrics/totals.ts';
import { conditionOf, progressOf } from '../../src/store/selectors/condition.ts';
import { spent } from '../../src/store/selectors/runs.ts';
import { clamp, useDashboard, useSize } from '../hooks/index.ts';
import { colorOf, SafeText, tokenCount } from '../ui/index.ts';
import type { Tone } from '../ui/theme.ts';

export const CONDITIONS: Record<ReturnType<typeof conditionOf>, { mark: string; tone?: Tone }> = {
  idle: { mark: '○' },
  running: { mark: '●', tone: 'accent' },
  watching: { mark: '◉', tone: 'accent' },
  pausing: { mark: '◐', tone: 'warn' },
  paused: { mark: '‖', tone: 'warn' },
  'needs you': { mark: '!', tone: 'warn' },
  held: { mark: '✗', tone: 'bad' },
  'engine died': { mark: '✗', tone: 'bad' },
  done: { mark: '✓', tone: 'good' },
};

export function Header() {
  const { width } = useSize();
  const condition = useDashboard(conditionOf);
  const { done, total } = useDashboard(progressOf);
  const name = useDashboard(({ project }) => basename(project.dir));
  const branch = useDashboard(({ files, branch }) => files.state.jobs[0]?.branch ?? files.config.branch ?? branch);
  const totals = useDashboard((state) => (state.journal.caughtUp ? spent(state) : undefined));

  const [isWide, hasLogo] = [width >= 100, width >= 76];
  const gap = isWide ? 3 : 2;
  const { mark, tone } = CONDITIONS[condition];
  const place = joined([bold(cut(name, isWide ? 24 : 12)), isWide && dim(cut(branch, 24))]);
  const count = total > 0 ? `${done}/${total}${isWide ? ' steps' : ''}` : '';
  const room = width - (hasLogo ? 'pitwall  '.length : 0) - measure([place, mark, condition, count]) - 2 * gap - 5;
  const figures = totals ? spending(totals, room) : dim('adding up…');

  return (
    <Box paddingX={1}>
      {hasLogo && (
        <Text bold color={colorOf('accent')} aria-hidden>
          {'pitwall  '}
        </Text>
      )}
      <SafeText>{place}</SafeText>
      <Box marginX={gap} flexShrink={0}>
        <Text bold color={colorOf(tone)} aria-label={`Status: ${condition}.`}>
          {mark} {condition}
        </Text>
      </Box>
      {total > 0 && <ProgressBar done={done} total={total} width={clamp(room - measure(figures) - 3, 0, 30)} />}
      <SafeText>{spokenAs(`${done} of ${total} steps done.`, count)}</SafeText>
      <Spacer />
      <SafeText>{figures}</SafeText>
    </Box>
  );
}

function ProgressBar({ done, total, width }: { done: number; total: number; width: number }) {
  if (width < 5) return null;
  const filled = done === total ? width : clamp(Math.round((width * done) / total), Math.min(done, 1), width - 1);
  return (
    <Box marginRight={2} flexShrink={0} aria-hidden>
      <Text color={colorOf('good')}>{'━'.repeat(filled)}</Text>
      <Text dimColor>{'─'.repeat(width - filled)}</Text>
    </Box>
  );
}

function spending(totals: Totals, room: number): Styled {
  if (totals.runs === 0) return dim('nothing spent');
  const cost = totals.cost === undefined ? dim(costOf(totals)) : bold(costOf(totals));
  const tokens = totals.tokens !== undefined && tokenCount(totals);
  const time = totals.ms >= 1000 && spokenAs('', formatDuration(totals.ms).replace(/\.\d/, ''));
  const either = totals.cost === undefined ? tokens || cost : cost;
  return firstToFit(room, joined([cost, tokens, time]), joined([either, time]), cost);
}
