// `acp.js REQUEST_FILE AGENT…` plays a run and speaks protocol.ts. `acp.js --describe AGENT…` prints what the agent
// offers. Whoever starts this program ends the agent afterwards, by its mark.
import { readFileSync } from 'node:fs';
import { openInbox } from '../inbox.ts';
import type { WorkerOutput } from '../protocol.ts';
import { describeAgent } from './describe.ts';
import { playRun } from './play.ts';

const [first = '', ...argv] = process.argv.slice(2);
const emit = (output: WorkerOutput) => process.stdout.write(`${JSON.stringify(output)}\n`);

const last =
  first === '--describe'
    ? await describeAgent(argv)
    : {
        type: 'outcome',
        outcome: await playRun(argv, JSON.parse(readFileSync(first, 'utf8')), await openInbox(process.stdin), emit),
      };
process.stdout.write(`${JSON.stringify(last)}\n`, () => process.exit(0));
