import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const MS_PER_TICK = 10;

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

export const median = (values) => quantile(values, 0.5);

/** Empty for a process that has gone. */
export function aboutProcess(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The processes that were started with a bench's own home. */
export const processesOf = (home) =>
  readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && aboutProcess(pid, 'environ').includes(`HOME=${home}\0`));

/** User and system time of one process, all its threads included. */
export function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}

/** Close to the wall time on an idle machine, and far steadier on a busy one. */
export const mainThreadMs = ({ child }) =>
  Number.parseInt(readFileSync(`/proc/${child.pid}/schedstat`, 'utf8'), 10) / 1e6;

/** `VmRSS` is what it holds now, and `VmHWM` the most that it ever has. */
export const megabytes = (pid, field) =>
  Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`${field}:\\s*(\\d+)`))[1]) / 1024;

export async function cpuPercent(screen, ms) {
  const [cpu, start] = [cpuMs(screen.child.pid), performance.now()];
  await sleep(ms);
  return (100 * (cpuMs(screen.child.pid) - cpu)) / (performance.now() - start);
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
  return { wall: median(samples.map(({ wall }) => wall)), cpu: median(samples.map(({ cpu }) => cpu)) };
}
