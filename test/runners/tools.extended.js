// The cases, with the real runners. `RECORD=maven,jest` runs those runners instead, and renews their recordings.
import { execaSync } from 'execa';
import { describe, test } from 'vitest';
import { RECORDED } from './cases/all.js';
import { expectCase, runLive } from './gate.js';
import { record } from './recordings.js';

/** These need no network. */
const PROBES = {
  pytest: 'pytest --version',
  unittest: 'python3 -V',
  go: 'go version',
  cargo: 'cargo -V',
  vitest: 'true',
};
const recording = process.env.RECORD?.split(',');

describe.each(recording ?? Object.keys(PROBES))('%s', (runner) => {
  const isMissing = !recording && execaSync('sh', ['-c', PROBES[runner]], { reject: false }).failed;
  test.skipIf(isMissing).for(Object.entries(RECORDED[runner]))('$0', async ([title, each], context) => {
    const { gate, exitCode, output, report } = await runLive(each, context);
    if (recording) record(runner, title, gate);
    expectCase(context, report, each, output);
    if (each.exit !== undefined) context.expect(exitCode, output).toBe(each.exit);
  });
});
