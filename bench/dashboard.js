// Measures the built dashboard in a real pseudo-terminal of 120 by 40, over a real engine. It needs Linux's /proc.
import { appendFileSync, truncateSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuPercent, launches, mainThreadMs, megabytes, quantile, timeUntil } from './measure.js';
import { withProject } from './project.js';

const FRAMES = 10_000;
const FLOOD = 2000;

function report(what, value, unit, target, more = '') {
  const figure = `${value.toFixed(value < 100 ? 1 : 0)} ${unit}${more && ` (${more})`}`;
  console.log(`| ${what} | ${figure} | under ${target} ${unit} | ${value < target ? 'met' : 'missed'} |`);
}

/** Moves between the first two steps. The live worker stays in sight on the first. */
async function keys(screen, what, target) {
  const [times, busy] = [[], []];
  for (let count = 0; count < 200; count++) {
    const before = mainThreadMs(screen);
    times.push(await timeUntil(screen, count % 2 ? 'up' : 'down', count % 2 ? '╭ S1 ·' : '╭ S2 ·'));
    busy.push(mainThreadMs(screen) - before);
    // Uneven, so that keys fall anywhere between two frames of output.
    await sleep(20 + ((count * 37) % 90));
  }
  report(
    what,
    quantile(times, 0.5),
    'ms',
    target,
    `p90 ${quantile(times, 0.9).toFixed(0)}, main thread ${quantile(busy, 0.5).toFixed(0)}`,
  );
}

/** Scrolls through the flood, so that every frame is of text not drawn before. */
async function memory(screen) {
  await timeUntil(screen, 'tab', 'This run');
  const held = [];
  for (let frame = 0; frame < FRAMES; frame++) {
    const before = screen.text;
    await timeUntil(screen, frame % 50 ? 'pgup' : 'end', (text) => text !== before);
    held.push(megabytes(screen.child.pid, 'VmRSS'));
  }
  const tenth = (index) => quantile(held.slice((index * FRAMES) / 10, ((index + 1) * FRAMES) / 10), 0.5);
  report(`Peak memory, ${FRAMES} frames`, megabytes(screen.child.pid, 'VmHWM'), 'MB', 160);
  report('Growth from their second tenth to the last', tenth(9) - tenth(1), 'MB', 10, `from ${tenth(1).toFixed(0)}`);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}\n`);
console.log('| Measure | Result | Target | |\n|---|---|---|---|');

await withProject(1000, async (project) => {
  await project.pitwall('run', '--detach');
  const screen = project.open();
  try {
    await screen.sees('Ready.');
    await keys(screen, 'Key to screen, 1000 steps', 30);
    report('CPU with a silent worker', await cpuPercent(screen, 15_000), '%', 5);
    project.setRate(FLOOD);
    await keys(screen, `Key to screen, ${FLOOD} lines a second`, 50);
    report('CPU under that flood', await cpuPercent(screen, 15_000), '%', 25);
    await memory(screen);
  } finally {
    await screen.close();
  }
});

await withProject(10, async (project) => {
  await project.pitwall('run', '--detach');
  await launches(project, 'Ready.', 1);
  // With the engine gone, nothing else reads the log or trims it.
  await project.pitwall('pause', '--now');
  truncateSync(project.runLog(), 2 ** 30);
  appendFileSync(
    project.runLog(),
    `${'\nA line of the log, of about the usual length for one.'.repeat(40_000)}\nThe end.\n`,
  );
  const { wall, cpu } = await launches(project, 'The end.');
  report('Launch to the end of a 1 GB run log', wall, 'ms', 1000, `main thread ${cpu.toFixed(0)}`);
});

console.log(`\nLoad at the end: ${loadavg()[0].toFixed(1)}`);
