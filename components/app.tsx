import type { Writable } from 'node:stream';
import { Box, render } from 'ink';
import { type StoreApi, useStore } from 'zustand';
import type { Screen } from '../src/store/frame/screen.ts';
import { Panes } from './panes.tsx';
import { Rows } from './rows.tsx';

export interface Scene<State> {
  store: StoreApi<State>;
  /** It must give the very same screen for the same state. */
  screenOf(state: State): Screen;
}

/** In debug mode Ink hands over whole frames and moves no cursor. Drawing to the same display again replaces the scene. */
export const draw = <State,>(scene: Scene<State>, display: Writable) =>
  render(<App {...scene} />, {
    stdout: display as NodeJS.WriteStream,
    debug: true,
    patchConsole: false,
    exitOnCtrlC: false,
    isScreenReaderEnabled: false,
  });

export function App<State>({ store, screenOf }: Scene<State>) {
  const { width, top, body, sheet, bottom, focus } = useStore(store, screenOf);
  return (
    <Box flexDirection="column" width={width}>
      <Rows rows={top} width={width} />
      {body && <Panes layout={body} focus={focus} />}
      {sheet && <Panes layout={sheet} />}
      <Rows rows={bottom} width={width} />
    </Box>
  );
}
