import { createInterface } from 'node:readline';
import type { Offer } from '../base/offer.ts';
import type { Invocation, Io } from './command.ts';
import { wrapped } from './wrapped.ts';

export const canAsk = (io: Io): boolean => io.standalone && process.stdin.isTTY && process.stdout.isTTY;

/** With `--yes` or with no terminal, the answer is yes. Ctrl-C and Ctrl-D close the prompt, and mean no. */
export async function confirm(
  action: string,
  { flags, io }: Invocation,
  { wary }: Pick<Offer, 'wary'> = {},
): Promise<boolean> {
  if (flags.yes || !canAsk(io)) return true;
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    prompt.once('close', () => resolve(false));
    prompt.question(`${action}? ${wary ? '[y/N]' : '[Y/n]'} `, (answer) => {
      resolve(answer.trim() ? /^y(es)?$/i.test(answer.trim()) : !wary);
      prompt.close();
    });
  });
}

export const describeOffer = ({ text, facts = [] }: Offer): string =>
  [wrapped([text]), ...facts.map(([name, value]) => `  ${name.padEnd(10)}${value}`), ''].join('\n');
