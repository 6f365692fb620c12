// Where the engine's time goes between two workers, by V8's CPU profiler. Arguments: the plan's steps and the repository's files.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pitwall } from './contenders.js';
import { GAP_STEPS, GAPS, gapsIn } from './gaps.js';
import { onTrack } from './track.js';

const [steps = 50, files = 0] = process.argv.slice(2).map(Number);

/** Each is tried on the names of the frames from a sample's leaf up to the first that is Pitwall's. */
const SHARES = {
  'Waiting for git, and for the worker to start': /\(idle\)/,
  'Node: starting processes, and their pipes': /child_process|node:net|stream/,
  'Node: flushing files to the disk': /fsync/,
  'Node: other file calls, `/proc` among them': /node:(internal\/)?fs/,
  'Node: collecting garbage, and its event loop': /\((garbage collector|program)\)/,
  "Pitwall's code, with `yaml` and `zod`": /^/,
};

await onTrack(pitwall, { steps, files }, async (track) => {
  const [node, program] = pitwall.program;
  const profiled = [
    '--v8-pool-size=1',
    '--cpu-prof',
    `--cpu-prof-dir=${track.home}`,
    '--cpu-prof-name=engine.cpuprofile',
  ];
  // It stays up for as long as its input is open.
  const engine = track.run(node, [...profiled, join(dirname(program), 'engine.js'), '.']);
  await sleep(1000);
  await track.command('run', '--until', `S${Math.min(steps, GAP_STEPS)}`);
  engine.stdin.end();
  await engine;
  const samples = samplesIn(JSON.parse(readFileSync(join(track.home, 'engine.cpuprofile'), 'utf8')));

  const gaps = Object.keys(GAPS).map((role) => gapsIn(track.times(), role));
  const row = (name, counted) => {
    const means = gaps.map((spans) => timeWithin(spans, counted) / spans.length);
    console.log(`| ${name} | ${means.map((ms) => ms.toFixed(0)).join(' | ')} |`);
  };
  console.log(`| Mean ms | ${Object.values(GAPS).join(' | ')} |\n|---|---|---|---|`);
  for (const name of Object.keys(SHARES))
    row(
      name,
      samples.filter(({ share }) => share === name),
    );
  row('All', samples);
});

function samplesIn({ nodes, samples, timeDeltas, startTime }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((child) => [child, node])));
  const namesFrom = (node) =>
    !node || node.callFrame.url.includes('/programs/')
      ? ''
      : `${node.callFrame.url} ${node.callFrame.functionName} ${namesFrom(parents.get(node.id))}`;
  // V8 reads the monotonic clock, and the stub the time of day.
  let to = startTime / 1000 + performance.timeOrigin + performance.now() - Number(process.hrtime.bigint()) / 1e6;
  return samples.map((id, at) => {
    const [from, names] = [to, namesFrom(byId.get(id))];
    to += timeDeltas[at] / 1000;
    return { from, to, share: Object.keys(SHARES).find((share) => SHARES[share].test(names)) };
  });
}

function timeWithin(spans, samples) {
  const overlap = (a, b) => Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));
  return spans.reduce((sum, span) => samples.reduce((ms, sample) => ms + overlap(span, sample), sum), 0);
}
