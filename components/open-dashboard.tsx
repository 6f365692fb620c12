import { setFlagsFromString } from 'node:v8';
import { plainText } from '../src/base/text.ts';
import { createDashboard } from '../src/store/dashboard.ts';
import { receive } from '../src/store/keys/receive.ts';
import { watch } from '../src/store/sources/watch.ts';
import type { Setup } from '../src/store/state.ts';
import { loadInk } from './load-ink.ts';
import { Terminal } from './terminal/terminal.ts';

const { draw } = await loadInk();

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves when the Human has quit and the terminal is as it was. */
export async function openDashboard(setup: Setup): Promise<void> {
  const terminal = new Terminal();
  const { display } = terminal;
  const size = () => ({ width: display.columns, height: display.rows });
  let farewell: string | undefined;
  const dashboard = createDashboard(setup, size(), {
    quit(words) {
      farewell = words;
      ink.unmount();
    },
    edit: (file, line) => terminal.edit(file, line),
    suspend: () => terminal.suspend(),
    setTitle: (title) => display.setTitle(title),
    alert: (text) => display.alert(text),
    redraw,
  });
  function redraw() {
    display.invalidate();
    dashboard.setState({ size: size() });
  }
  // Ctrl-C in an editor reaches us too.
  const onSignal = (signal: string) => (signal === 'SIGINT' && terminal.lent) || ink.unmount();

  const stopWatching = watch(dashboard);
  terminal.listen((input) => receive(dashboard, input));
  const ink = draw(dashboard, display);
  const exited = ink.waitUntilExit();
  for (const signal of SIGNALS) process.on(signal, onSignal);
  // A terminal that has been closed fails every read and write.
  for (const stream of [process.stdin, process.stdout]) stream.on('error', () => ink.unmount());
  process.stdout.on('resize', redraw);
  process.on('exit', terminal.release);
  try {
    terminal.take();
    // Ink makes megabytes of garbage a frame, and V8 would let the heap grow fourfold between collections.
    setFlagsFromString('--heap-growing-percent=30');
    await exited;
  } finally {
    stopWatching();
    terminal.release();
    process.off('exit', terminal.release);
    process.stdout.off('resize', redraw);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
  if (farewell) process.stdout.write(`${plainText(farewell)}\n`);
}
