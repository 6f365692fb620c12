import { createInterface } from 'node:readline';
import type { Invocation } from './command.ts';

/** With `--yes` or with no terminal, the answer is yes. Ctrl-C and Ctrl-D close the prompt, and mean no. */
export async function confirm(action: string, { flags, io }: Invocation): Promise<boolean> {
  if (flags.yes || !(io.standalone && process.stdin.isTTY && process.stdout.isTTY)) return true;
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    prompt.once('close', () => resolve(false));
    prompt.question(`${action}? [Y/n] `, (answer) => {
      resolve(/^(y(es)?)?$/i.test(answer.trim()));
      prompt.close();
    });
  });
}
