import { Box } from 'ink';
import { bordered } from '../src/store/panes/border.ts';
import { inside, type Pane } from '../src/store/panes/pane.ts';
import { Rows } from './rows.tsx';

export function PaneBox({ pane, focused }: { pane: Pane; focused: boolean }) {
  const { top, left, rows, right, bottom } = bordered(pane, focused);
  return (
    <Box flexDirection="column" flexShrink={0}>
      <Rows rows={[top]} width={pane.width} />
      <Box columnGap={1}>
        <Rows rows={left} width={1} />
        <Rows rows={rows} width={inside(pane).width} />
        <Rows rows={right} width={1} />
      </Box>
      <Rows rows={[bottom]} width={pane.width} />
    </Box>
  );
}
