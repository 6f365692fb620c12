import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { EXIT } from '../../base/errors.ts';
import { MEMORY_FOLDER } from '../../base/project.ts';
import { listOf } from '../../base/text.ts';
import { describeProposal, propose } from '../../init/proposal.ts';
import { missingFiles, scaffold } from '../../init/scaffold.ts';
import { findRepository } from '../../lanes/repository.ts';
import type { Command } from '../command.ts';

const NEXT = `Next:
  1. Write a card for each step in ${MEMORY_FOLDER}/STEPS.md, which shows how.
  2. Run "pitwall check" to see how they are read.
  3. Run "pitwall" for the dashboard, or "pitwall run" for plain lines.`;

export const run: Command = async ({ flags, io }) => {
  await findRepository(io.cwd);
  const memoryDir = join(io.cwd, MEMORY_FOLDER);
  const missing = missingFiles(memoryDir);
  if (missing.length === 0) {
    io.out(`${memoryDir} is already set up, so nothing was changed. "pitwall check" shows how it is read.`);
    return EXIT.done;
  }

  const proposal = missing.includes('config.yaml') ? await propose(io.cwd) : undefined;
  const rows = proposal ? describeProposal(proposal) : [];
  if (rows.length > 0) io.out([`Settings for ${io.cwd}:`, ...rows, ''].join('\n'));
  const canAsk = io.standalone && process.stdin.isTTY && process.stdout.isTTY;
  if (canAsk && !flags.yes && !(await confirm(`Write ${MEMORY_FOLDER}/ here? You can edit it afterwards. [Y/n] `))) {
    io.err('\nNothing was written.');
    return EXIT.failed;
  }

  const written = scaffold(memoryDir, proposal?.settings ?? {});
  io.out([`Wrote ${listOf(written)} in ${MEMORY_FOLDER}/.`, ...(proposal?.notes ?? []), NEXT].join('\n\n'));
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
