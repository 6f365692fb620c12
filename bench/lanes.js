// Times one plan of independent steps on one lane and on four, through the built program.
import { availableParallelism, loadavg } from 'node:os';
import { sleepingWorker, withProject } from './project.js';

const [STEPS, WORKER_SECONDS, LANES, TARGET] = [16, 5, 4, 3.5];

const secondsOn = (lanes) =>
  withProject(
    STEPS,
    async ({ pitwall }) => {
      const start = performance.now();
      await pitwall('run');
      const seconds = (performance.now() - start) / 1000;
      const { total } = JSON.parse((await pitwall('metrics', '--json')).stdout);
      if (total.landings !== STEPS || total.runs !== 3 * STEPS) throw new Error(`It took ${total.runs} runs.`);
      console.log(
        `| ${lanes} | ${seconds.toFixed(1)} s | ${total.runs} | ${total.gateRuns} | ${loadavg()[0].toFixed(1)} |`,
      );
      return seconds;
    },
    { lanes, independent: true, worker: sleepingWorker(WORKER_SECONDS) },
  );

console.log(`Node ${process.version}, ${availableParallelism()} cores\n`);
console.log('| Lanes | Time | Worker runs | Gate runs | Load |\n|---|---|---|---|---|');
const gain = (await secondsOn(1)) / (await secondsOn(LANES));
console.log(
  `\n${LANES} lanes are ${gain.toFixed(2)}× as fast as one. The target of ${TARGET}× is ${gain >= TARGET ? 'met' : 'missed'}.`,
);
