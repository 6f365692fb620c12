import * as z from 'zod';
import { outputOf, runProgram } from './program.ts';
import { defineTool } from './tool.ts';

const COMPARING = ['diff', 'log', 'show'];
const READING = [...COMPARING, 'status', 'blame', 'ls-files', 'ls-tree', 'rev-parse', 'merge-base'];

/** `--output` writes a file; `--ext-diff` and `--help` start other programs. Git accepts abbreviations of some. */
const UNSAFE_OPTION = /^--(ou(t(p(ut?)?)?)?(=|$)|ext|help)/;

/** What a read-only role has in place of a shell: no list of shell commands can be trusted not to write. */
export const git = defineTool({
  kind: 'shell',
  description: `Look at changes and history with git: ${READING.join(', ')}. There is no shell, so no pipes or quotes.`,
  input: z.object({ args: z.array(z.string()).min(1).describe('Such as ["diff", "HEAD", "--", "src"].') }),
  detail: ({ args }) => `git ${args.join(' ')}`,
  async run({ args: [command = '', ...rest] }, place) {
    if (!READING.includes(command))
      throw new Error(`Refused: the first argument must be one of ${READING.join(', ')}.`);
    const unsafe = rest.find((arg) => UNSAFE_OPTION.test(arg));
    if (unsafe) throw new Error(`Refused: this role is read-only, and ${unsafe} writes a file or starts a program.`);
    const leaveIndexAlone = ['--no-optional-locks', '-c', 'diff.autoRefreshIndex=false'];
    const ownDiff = COMPARING.includes(command) ? ['--no-ext-diff'] : [];
    return outputOf(await runProgram(['git', ...leaveIndexAlone, command, ...ownDiff, ...rest], place));
  },
});
