import type { Instance } from 'ink';
import type { Input } from '../src/store/keys/key.ts';
import type { Size } from '../src/store/panes/pane.ts';
import { draw, type Scene } from './app.tsx';
import { Terminal } from './terminal/terminal.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The whole terminal, from its first scene until it is closed. */
export class Stage {
  readonly terminal = new Terminal();
  /** Set once the Human has quit, a signal has come or the terminal has gone. */
  over = false;
  #ink?: Instance;
  #resize = () => {};

  get size(): Size {
    return { width: this.terminal.display.columns, height: this.terminal.display.rows };
  }

  /** Resolves when the stage is over, and rejects if the scene cannot be drawn. */
  async show<State extends { size: Size }>(scene: Scene<State>, onInput: (input: Input) => void): Promise<void> {
    if (this.over) return;
    const first = !this.#ink;
    this.#resize = () => scene.store.setState((state) => ({ ...state, size: this.size }));
    this.terminal.listen(onInput);
    this.#ink = draw(scene, this.terminal.display);
    const exited = this.#ink.waitUntilExit();
    if (first) this.#take();
    await exited;
  }

  readonly redraw = (): void => {
    this.terminal.display.invalidate();
    this.#resize();
  };

  readonly end = (): void => {
    this.over = true;
    this.#ink?.unmount();
  };

  /** Leaves the terminal as it was found. */
  close(): void {
    if (!this.#ink) return;
    this.end();
    this.terminal.release();
    process.off('exit', this.terminal.release);
    process.stdout.off('resize', this.redraw);
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
  }

  #take(): void {
    for (const signal of SIGNALS) process.on(signal, this.#onSignal);
    // A terminal that has been closed fails every read and write.
    for (const stream of [process.stdin, process.stdout]) stream.on('error', this.end);
    process.stdout.on('resize', this.redraw);
    process.on('exit', this.terminal.release);
    this.terminal.take();
  }

  // Ctrl-C in an editor reaches us too.
  readonly #onSignal = (signal: string) => (signal === 'SIGINT' && this.terminal.lent) || this.end();
}
