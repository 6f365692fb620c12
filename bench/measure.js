import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const MS_PER_TICK = 10;

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** User and system time of one process, all its threads included. */
function cpuMs({ child }) {
  const fields = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}

/** Close to the wall time on an idle machine, and far steadier on a busy one. */
export const mainThreadMs = ({ child }) =>
  Number.parseInt(readFileSync(`/proc/${child.pid}/schedstat`, 'utf8'), 10) / 1e6;

/** `VmRSS` is what it holds now, and `VmHWM` the most that it ever has. */
export const megabytes = ({ child }, field) =>
  Number(readFileSync(`/proc/${child.pid}/status`, 'utf8').match(new RegExp(`${field}:\\s*(\\d+)`))[1]) / 1024;

export async function cpuPercent(screen, ms) {
  const [cpu, start] = [cpuMs(screen), performance.now()];
  await sleep(ms);
  return (100 * (cpuMs(screen) - cpu)) / (performance.now() - start);
}

/** From a write to the terminal until the emulator shows the text. */
export async function timeUntil(screen, key, text) {
  const start = performance.now();
  screen.press(key);
  await screen.sees(text);
  return performance.now() - start;
}

/** Each sample is from the launch of the process until the text shows. */
export async function launches(project, text, count = 9) {
  const samples = [];
  while (samples.length < count) {
    const start = performance.now();
    const screen = project.open();
    await screen.sees(text);
    samples.push({ wall: performance.now() - start, cpu: mainThreadMs(screen) });
    await screen.close();
  }
  const median = (field) =>
    quantile(
      samples.map((sample) => sample[field]),
      0.5,
    );
  return { wall: median('wall'), cpu: median('cpu') };
}
