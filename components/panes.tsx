import { Box } from 'ink';
import type { Layout } from '../src/store/panes/pane.ts';
import { PaneBox } from './pane-box.tsx';

export function Panes({ layout, focus }: { layout: Layout; focus?: string }) {
  if (!('parts' in layout)) return <PaneBox pane={layout} focused={layout.id === focus} />;
  return (
    <Box flexDirection={layout.direction} flexShrink={0}>
      {layout.parts.map((part, place) => (
        <Panes key={place} layout={part} focus={focus} />
      ))}
    </Box>
  );
}
