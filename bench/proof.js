// Times one step with slow workers, a slow setup and a slow gate, against the parts that it has with no clean proof.
import { loadavg } from 'node:os';
import { sleepingWorker, withProject } from './project.js';

const [WORKER, SETUP, GATE, TARGET] = [20, 5, 5, 0.05];

// Setup and the gate on the base, three workers, and the gate after the Coder.
const WITHOUT_PROOF = SETUP + GATE + 3 * WORKER + GATE;

const seconds = await withProject(
  1,
  async ({ pitwall }) => {
    const start = performance.now();
    const { stdout } = await pitwall('run');
    if (!stdout.includes('in a clean lane')) throw new Error('No clean proof was made.');
    return (performance.now() - start) / 1000;
  },
  {
    worker: sleepingWorker(WORKER),
    sandbox: 'on',
    settings: `setup: sleep ${SETUP}\ngates: [sleep ${GATE} && true]\n`,
  },
);
const added = seconds / WITHOUT_PROOF - 1;
console.log(`Node ${process.version}, load ${loadavg()[0].toFixed(1)}\n`);
console.log('| Step | Its parts without a proof | Added | Target | |\n|---|---|---|---|---|');
console.log(
  `| ${seconds.toFixed(1)} s | ${WITHOUT_PROOF} s | ${(100 * added).toFixed(1)}% | under ${100 * TARGET}% | ${added < TARGET ? 'met' : '**missed**'} |`,
);
