import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { EXIT } from '../../base/errors.ts';
import { MEMORY_FOLDER } from '../../base/project.ts';
import { listOf } from '../../base/text.ts';
import { initialise } from '../../init/initialise.ts';
import type { Command } from '../command.ts';

const NEXT = `Next:
  1. Write a card for each step in ${MEMORY_FOLDER}/STEPS.md, which shows how.
  2. Run "pitwall check" to see how they are read.
  3. Run "pitwall" for the dashboard, or "pitwall run" for plain lines.`;

export const run: Command = async ({ flags, io }) => {
  const asks = io.standalone && process.stdin.isTTY && process.stdout.isTTY && !flags.yes;
  const done = await initialise(io.cwd, async ({ text, facts = [], action }) => {
    io.out([text, ...facts.map(([name, value]) => `  ${name.padEnd(10)}${value}`), ''].join('\n'));
    return !asks || confirm(`${action}? [Y/n] `);
  });
  if (!done) {
    io.err(`\n${MEMORY_FOLDER}/ was not written.`);
    return EXIT.failed;
  }
  const { written, notes } = done;
  if (written.length > 0) io.out([`Wrote ${listOf(written)} in ${MEMORY_FOLDER}/.`, ...notes, NEXT].join('\n\n'));
  else {
    const memoryDir = join(io.cwd, MEMORY_FOLDER);
    io.out(`${memoryDir} is already set up, so nothing was changed. "pitwall check" shows how it is read.`);
  }
  return EXIT.done;
};

/** Ctrl-C and Ctrl-D close the prompt, and mean no. */
function confirm(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    prompt.once('close', () => resolve(false));
    prompt.question(question, (answer) => {
      resolve(/^(y(es)?)?$/i.test(answer.trim()));
      prompt.close();
    });
  });
}
