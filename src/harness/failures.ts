// Only what a harness reports as an error comes here. Ordinary output may say anything.
import type { FailureClass, Outcome } from '../base/contract.ts';
import { plainText } from '../base/text.ts';

const MAX_MESSAGE = 1500;

export function failed(kind: FailureClass, message: string, resetAt?: number): Outcome {
  return { kind: 'failure', failure: { class: kind, message, ...(resetAt === undefined ? {} : { resetAt }) } };
}

export function crashed(exitCode: number, stderr: string): Outcome {
  const said = plainText(stderr).trim();
  const end = said.length > MAX_MESSAGE ? `…${said.slice(-MAX_MESSAGE)}` : said;
  return failed('crash', `It exited with status ${exitCode}${end ? `: ${end}` : '.'}`);
}
