import { test } from 'vitest';
import { nodeTest } from './cases/node-test.js';
import { expectCase, runLive } from './gate.js';

test.concurrent.for(Object.entries(nodeTest))('$0', async ([, each], context) => {
  const { exitCode, output, report } = await runLive(each, context);
  expectCase(context, report, each, output);
  if (each.exit !== undefined) context.expect(exitCode, output).toBe(each.exit);
});
