import type { Writable } from 'node:stream';
import { Box, render } from 'ink';
import { useStore } from 'zustand';
import { screenOf } from '../src/store/frame/screen.ts';
import type { Dashboard } from '../src/store/state.ts';
import { Panes } from './panes.tsx';
import { Rows } from './rows.tsx';

/** In debug mode Ink hands over whole frames and moves no cursor. */
export const draw = (dashboard: Dashboard, display: Writable) =>
  render(<App dashboard={dashboard} />, {
    stdout: display as NodeJS.WriteStream,
    debug: true,
    patchConsole: false,
    exitOnCtrlC: false,
    isScreenReaderEnabled: false,
  });

export function App({ dashboard }: { dashboard: Dashboard }) {
  const { width, top, body, sheet, bottom, focus } = useStore(dashboard, screenOf);
  return (
    <Box flexDirection="column" width={width}>
      <Rows rows={top} width={width} />
      {body && <Panes layout={body} focus={focus} />}
      {sheet && <Panes layout={sheet} />}
      <Rows rows={bottom} width={width} />
    </Box>
  );
}
