import { type Instance, render } from 'ink';
import type { ReactNode } from 'react';
import { type Confirm, type Offer, type OfferAnswer, settleOffer } from '../src/base/offer.ts';
import { alertCodes } from '../src/base/styled/alert.ts';
import { plainText } from '../src/base/text.ts';
import { openingAt, runEditor, runPager, usersEditor } from '../src/exec/editor.ts';
import { createDashboard, type Host, type Setup } from '../src/store/dashboard.ts';
import { watchProject } from '../src/store/sources/watch.ts';
import { App } from './App.tsx';
import { KEY_SCOPES } from './key-table.ts';
import { Display } from './terminal/display.ts';
import { Welcome } from './Welcome.tsx';

import '../src/base/small-heap.ts';

/** `prepare` may put offers on the screen first. Resolves when the user has quit and the terminal is as it was. */
export async function openDashboard(prepare: (confirm: Confirm) => Promise<Setup | undefined>): Promise<void> {
  const terminal = new Terminal();
  let asked = 0;
  const ask = (offer: Offer) =>
    new Promise<OfferAnswer>((resolve, reject) => {
      const shown = terminal.show(<Welcome key={asked++} offer={offer} onAnswer={resolve} />);
      shown.then(() => resolve(undefined), reject);
    });
  const confirm: Confirm = (offer) => settleOffer(offer, ask, (file) => terminal.edit(file, 1));
  try {
    const setup = await prepare(confirm);
    if (setup) await showProject(terminal, setup);
  } finally {
    terminal.close();
  }
}

async function showProject(terminal: Terminal, setup: Setup): Promise<void> {
  const dashboard = createDashboard(setup, terminal, KEY_SCOPES);
  const stopWatching = watchProject(dashboard, { calm: terminal.display.isLinear });
  await terminal.show(<App dashboard={dashboard} />).finally(stopWatching);
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The screen and the keyboard, taken for the first thing that is shown and given back on every way out. */
export class Terminal implements Host {
  readonly display = new Display(process.stdout, process.env.INK_SCREEN_READER === 'true');
  #ink?: Instance;
  #farewell?: string;
  /** Set once the user has quit, a signal has come or the terminal has gone. */
  #isOver = false;
  /** Set while an editor has the terminal. */
  #isLent = false;

  /** Replaces what is shown. Resolves when all is over, and rejects if it cannot be drawn. */
  async show(node: ReactNode): Promise<void> {
    if (this.#isOver) return;
    if (this.#ink) this.#ink.rerender(node);
    else this.#ink = this.#start(node);
    await this.#ink.waitUntilExit();
  }

  readonly end = (): void => {
    this.#isOver = true;
    this.#ink?.unmount();
  };

  quit(farewell?: string): void {
    this.#farewell = farewell;
    this.end();
  }

  readonly setTitle = (title: string) => this.display.setTitle(title);
  readonly alert = (text: string) => void process.stdout.write(alertCodes(text));
  readonly copy = (text: string) => void process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  readonly redraw = () => this.display.redraw();

  close(): void {
    if (!this.#ink) return;
    this.end();
    this.#release();
    process.off('exit', this.#release);
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
    if (this.#farewell) process.stdout.write(`${plainText(this.#farewell)}\n`);
  }

  /** Resolves with the editor's exit status. */
  edit(file: string, line: number): Promise<number> {
    const editor = usersEditor();
    return this.#lend(() => runEditor(editor, openingAt(editor, file, line)));
  }

  page(pager: string, text: string): Promise<number> {
    return this.#lend(() => runPager(pager, text));
  }

  async #lend(use: () => Promise<number>): Promise<number> {
    // A key that was pressed twice must not start two programs on one terminal.
    if (this.#isLent || this.#isOver) return 0;
    this.#release();
    this.#isLent = true;
    try {
      return await use();
    } finally {
      this.#isLent = false;
      if (!this.#isOver) this.#take();
    }
  }

  /** Stops as a shell's job does, and goes on from here after `fg`. */
  suspend(): void {
    this.#release();
    // The whole job, as the terminal itself would: a wrapper such as npm must stop too, or the shell waits on.
    process.kill(0, 'SIGTSTP');
    this.#take();
  }

  #start(node: ReactNode): Instance {
    // In debug mode Ink hands over whole frames and moves no cursor.
    const stdout = this.display as NodeJS.WritableStream as NodeJS.WriteStream;
    const ink = render(node, { stdout, debug: true, patchConsole: false, exitOnCtrlC: false });
    for (const signal of SIGNALS) process.on(signal, this.#onSignal);
    // A terminal that has been closed fails every read and write.
    for (const stream of [process.stdin, process.stdout]) stream.on('error', this.end);
    process.on('exit', this.#release);
    this.#take();
    return ink;
  }

  #take(): void {
    process.stdin.setRawMode(true).resume();
    this.display.open();
  }

  readonly #release = (): void => {
    this.display.close();
    process.stdin.setRawMode(false).pause();
  };

  // Ctrl-C in an editor reaches us too.
  readonly #onSignal = (signal: string) => (signal === 'SIGINT' && this.#isLent) || this.end();
}
