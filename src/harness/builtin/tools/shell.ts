import { existsSync } from 'node:fs';
import * as z from 'zod';
import { breachesIn, describeBreach } from '../../forbidden-commands.ts';
import { outputOf, runProgram } from './program.ts';
import { defineTool } from './tool.ts';

const DEFAULT_SECONDS = 300;
/** Under the default `limits.idle`, since the worker says nothing while a command runs. */
const MAX_SECONDS = 900;

export const shell = defineTool({
  kind: 'shell',
  description:
    'Run a command in a fresh shell in the working folder, with no stdin. Long output is cut in the middle and saved ' +
    'whole to a file. Start a server with & and send its output to a file outside the project.',
  input: z.object({
    command: z.string().min(1),
    timeout: z
      .number()
      .positive()
      .optional()
      .describe(`Seconds: ${DEFAULT_SECONDS} by default, ${MAX_SECONDS} at most.`),
  }),
  detail: ({ command }) => command,
  async run({ command, timeout = DEFAULT_SECONDS }, place) {
    const [breach] = breachesIn(command, place.request.conventions);
    if (breach) throw new Error(`Refused, and nothing was run. ${describeBreach(breach)}`);
    // One stream keeps errors in their place, and `cat` makes it a real pipe, which `> /dev/stderr` needs.
    const argv = existsSync('/bin/bash')
      ? ['/bin/bash', '-c', `exec > >(exec cat) 2>&1; ${command}`]
      : ['/bin/sh', '-c', `exec 2>&1; ${command}`];
    return outputOf(await runProgram(argv, place, { seconds: Math.min(timeout, MAX_SECONDS) }));
  },
});
