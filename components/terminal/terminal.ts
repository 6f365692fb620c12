import { runEditor } from '../../src/exec/editor.ts';
import type { Input } from '../../src/store/keys/key.ts';
import { Display } from './display.ts';
import { decodeInput } from './keyboard.ts';

/** The screen and the keyboard, taken and given back together. */
export class Terminal {
  readonly display = new Display(process.stdout);
  /** True while another program has the terminal. */
  lent = false;
  #onInput: (input: Input) => void = () => {};
  readonly #read = decodeInput((input) => this.#onInput(input));

  listen(onInput: (input: Input) => void): void {
    this.#onInput = onInput;
  }

  take(): void {
    process.stdin.setRawMode(true).on('data', this.#read).resume();
    this.display.open();
  }

  readonly release = (): void => {
    this.display.close();
    process.stdin.off('data', this.#read).setRawMode(false).pause();
  };

  /** Resolves with the editor's exit status. */
  async edit(file: string, line: number): Promise<number> {
    const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
    // Others take `+12` for the name of a file.
    const knowsLines = /(^|\/)([gmn]?vim?|nano|emacs(client)?|micro|kak|hx|joe|mg)(\s|$)/.test(editor);
    this.release();
    this.lent = true;
    try {
      return await runEditor(editor, [...(knowsLines ? [`+${line}`] : []), file]);
    } finally {
      this.lent = false;
      this.take();
    }
  }

  /** Stops as a shell's job does, and goes on from here after `fg`. */
  suspend(): void {
    this.release();
    // The whole job, as the terminal itself would: a wrapper such as npm must stop too, or the shell waits on.
    process.kill(0, 'SIGTSTP');
    this.take();
  }
}
