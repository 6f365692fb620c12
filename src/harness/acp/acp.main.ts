// `acp.js REQUEST_FILE AGENT…` plays a run in JSON lines. `acp.js --describe AGENT…` prints what the agent
// offers. Whoever starts this program ends the agent afterwards, by its mark.
import { exitOnUncaught } from '../../base/error-log.ts';
import { serveRun } from '../own-program.ts';
import { playRun } from './play.ts';
import { describeAgent } from './session.ts';

const [first = '', ...argv] = process.argv.slice(2);
if (first === '--describe') {
  exitOnUncaught();
  process.stdout.write(`${JSON.stringify(await describeAgent(argv))}\n`, () => process.exit(0));
} else await serveRun(first, (run) => playRun(argv, run));
