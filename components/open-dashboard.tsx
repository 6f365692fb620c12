import '../src/base/small-heap.ts';
import type { Confirm } from '../src/base/offer.ts';
import { plainText } from '../src/base/text.ts';
import { createDashboard } from '../src/store/dashboard.ts';
import { watch } from '../src/store/sources/watch.ts';
import type { Setup } from '../src/store/state.ts';
import { App } from './App.tsx';
import { Terminal } from './terminal/terminal.ts';
import { Welcome } from './Welcome.tsx';

/** `prepare` may put offers on the screen first. Resolves when the Human has quit and the terminal is as it was. */
export async function openDashboard(prepare: (confirm: Confirm) => Promise<Setup | undefined>): Promise<void> {
  const terminal = new Terminal();
  const confirm: Confirm = (offer) =>
    new Promise((resolve, reject) => {
      const shown = terminal.show(<Welcome key={offer.title} offer={offer} onAnswer={resolve} />);
      shown.then(() => resolve(undefined), reject);
    });
  let farewell: string | undefined;
  try {
    const setup = await prepare(confirm);
    farewell = setup && (await showProject(terminal, setup));
  } finally {
    terminal.close();
  }
  if (farewell) process.stdout.write(`${plainText(farewell)}\n`);
}

async function showProject(terminal: Terminal, setup: Setup): Promise<string | undefined> {
  const { display } = terminal;
  let farewell: string | undefined;
  const dashboard = createDashboard(setup, {
    quit(words) {
      farewell = words;
      terminal.end();
    },
    edit: (file, line) => terminal.edit(file, line),
    suspend: () => terminal.suspend(),
    setTitle: (title) => display.setTitle(title),
    alert: (text) => display.alert(text),
    redraw: () => display.redraw(),
  });
  const stopWatching = watch(dashboard, { calm: display.isLinear });
  try {
    await terminal.show(<App dashboard={dashboard} />);
  } finally {
    stopWatching();
  }
  return farewell;
}
