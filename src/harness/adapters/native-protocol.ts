import type { Adapter } from '../adapter.ts';
import type { WorkerInput, WorkerOutput } from '../events.ts';
import { resultInJson } from '../result.ts';

/** For Pitwall's own programs, which write its events themselves. */
export const nativeProtocol = {
  steerable: true,
  encode: (text) => `${JSON.stringify({ text } satisfies WorkerInput)}\n`,
  translator: () => ({
    *stdout(line) {
      const output: WorkerOutput = JSON.parse(line);
      if (output.type !== 'outcome' || output.outcome.kind !== 'result') yield output;
      else yield { type: 'outcome', outcome: resultInJson(JSON.stringify(output.outcome.result)) };
    },
  }),
} satisfies Partial<Adapter>;
