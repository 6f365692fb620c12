// Times one plan of independent steps on one lane and on four, through the built program.
import { availableParallelism, loadavg } from 'node:os';
import { withProject } from './project.js';

const [STEPS, WORKER_SECONDS, LANES, TARGET] = [16, 5, 4, 3.5];

// A shell script, since a worker that waits for a model needs no core either.
const WORKER = `cat >/dev/null
file=src/part-\${PITWALL_STEP#S}.ts
[ $PITWALL_ROLE = coder ] && mkdir -p src && echo 'export {};' >$file
sleep ${WORKER_SECONDS}
proof() { printf '{"id":"%s.%s","ref":"%s:1","note":"Here."}' $PITWALL_STEP $1 $file; }
echo "{\\"verdict\\":\\"pass\\",\\"summary\\":\\"Done.\\",\\"evidence\\":[$(proof D1),$(proof D2),$(proof J1)]}"`;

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
    { lanes, independent: true, worker: ['sh', '-c', WORKER] },
  );

console.log(`Node ${process.version}, ${availableParallelism()} cores\n`);
console.log('| Lanes | Time | Worker runs | Gate runs | Load |\n|---|---|---|---|---|');
const gain = (await secondsOn(1)) / (await secondsOn(LANES));
console.log(
  `\n${LANES} lanes are ${gain.toFixed(2)}× as fast as one. The target of ${TARGET}× is ${gain >= TARGET ? 'met' : 'missed'}.`,
);
