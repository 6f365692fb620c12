// Reads what the hooks write: a file for each process, with a JSON array [kind, name] on each line.
import { LineTail } from '../../base/files/evidence-files.ts';
import { newRun, ranIn, type TestRun } from '../report.ts';
import type { Watched } from '../runner.ts';
import { filesIn, isFresh } from './files.ts';

/** The runs that a hook recorded. One that is empty did not end. */
export const recordedRuns = (gate: Watched, hook: string): TestRun[] =>
  filesIn(gate.folder, new RegExp(`^${hook}-.*\\.events$`))
    .filter((path) => isFresh(path, gate))
    .map(readEvents);

function readEvents(path: string): TestRun {
  const run = newRun();
  try {
    for (const line of new LineTail(path).read()) {
      const [kind, name]: unknown[] = JSON.parse(line);
      if (kind === 'passed' || kind === 'failed') run[kind].push(String(name));
      else if (kind === 'troubled' || kind === 'finished') run[kind] = true;
    }
    return run;
  } catch {
    return { ...run, finished: false, partial: true };
  }
}

/** The recorded runs, and those in the output that the hook missed, as it does where a script resets its variable. */
export function withUnrecorded(recorded: TestRun[], heard: TestRun[], gate: Watched): TestRun[] {
  if (recorded.length === 0) return heard;
  const missed = Math.min(gate.commands.length, heard.length) - recorded.length;
  if (missed <= 0) return recorded;
  const others = [...heard];
  const shapeOf = (run: TestRun) => `${ranIn(run)} ${run.failed.length}`;
  for (const run of recorded) {
    const same = others.findIndex((other) => shapeOf(other) === shapeOf(run));
    if (same !== -1) others.splice(same, 1);
  }
  return [...recorded, ...others.slice(-missed)];
}
