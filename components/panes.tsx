import { Box } from 'ink';
import { bordered } from '../src/store/panes/border.ts';
import type { Layout } from '../src/store/panes/pane.ts';
import { Rows } from './rows.tsx';

export function Panes({ layout, focus }: { layout: Layout; focus?: string }) {
  if (!('parts' in layout)) return <Rows rows={bordered(layout, layout.id === focus)} width={layout.width} />;
  return (
    <Box flexDirection={layout.direction} flexShrink={0}>
      {layout.parts.map((part, place) => (
        <Panes key={place} layout={part} focus={focus} />
      ))}
    </Box>
  );
}
