import * as z from 'zod';
import { outputOf, runProgram } from './program.ts';
import { defineTool } from './tool.ts';

/** For a role with no shell to run `graphify` in. Its environment names the lane's graph. */
export const graph = defineTool({
  kind: 'search',
  description:
    'Ask the code graph. `explain` gives a symbol and its neighbours, `affected` what depends on a symbol or file, and ' +
    '`query` what lies near some words. It may miss things, so read the source before you rely on it.',
  input: z.object({
    ask: z.enum(['explain', 'affected', 'query']),
    about: z.string().regex(/^[^-]/, 'It must not start with "-".'),
  }),
  detail: ({ ask, about }) => `graphify ${ask} ${about}`,
  run: async ({ ask, about }, place) => outputOf(await runProgram(['graphify', ask, about], place, { seconds: 60 })),
});
