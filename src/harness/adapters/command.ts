import { isAbsolute } from 'node:path';
import type { Adapter } from '../adapter.ts';
import type { WorkerEvent } from '../events.ts';
import { crashed } from '../outcomes/failures.ts';
import { endsWithObject, resultInText } from '../outcomes/result.ts';
import { usableProgram } from '../probe.ts';
import { runFiles } from '../runs/run-files.ts';
import { ownNeeds, takeBackOwn } from './needs/own.ts';

/** Any program: the assignment on stdin or in the file {prompt}, and the result last on stdout. */
export const command = (argv: string[]): Adapter => ({
  opaque: true,
  needs: (request) => ownNeeds(argv, request),
  tidy: (request) => takeBackOwn(argv, request),

  launch({ slot }, dir) {
    const values = { model: slot.model ?? '', effort: slot.effort ?? '', prompt: runFiles(dir).assignment };
    const fill = (word: string) =>
      word.replace(/\{(model|effort|prompt)\}/g, (_, name: keyof typeof values) => values[name]);
    return { argv: argv.map(fill) };
  },

  translator: () => ({
    stdout: asText,
    stderr: asText,
    conclude({ exitCode, stdout, stderr }) {
      if (exitCode !== undefined) return exitCode === 0 ? resultInText(stdout) : crashed(exitCode, stderr);
      const outcome = resultInText(stdout);
      return outcome.kind === 'result' && endsWithObject(stdout) ? outcome : undefined;
    },
  }),

  // Launching it would be a paid run.
  async inspect() {
    const [program = ''] = argv;
    const foundLater = program.includes('{') || (program.includes('/') && !isAbsolute(program));
    return {
      remark: foundLater ? `${program} is looked for when a worker starts` : `${usableProgram(program)}, not launched`,
    };
  },
});

const asText = (line: string): WorkerEvent[] => [{ type: 'text', text: `${line}\n`, delta: true }];
