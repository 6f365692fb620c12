import { realpathSync } from 'node:fs';
import { startedIn } from './commands.ts';
import { listenToLog } from './log.ts';
import { partShown, takersOf } from './pipes.ts';
import { explainsFailures, namesAll, type Run, ranIn, reportOf, type TestReport, unreadableRun } from './report.ts';
import { junit } from './rows/junit.ts';
import { tap } from './rows/tap.ts';
import type { Env, Gate, Runner, Watched } from './runner.ts';
import { RUNNERS, runnersIn, startsOf } from './table.ts';

/**
 * Variables to add to a gate's environment, so that its runners report more. `scripts` are the gate's command and the
 * scripts that it reaches. `folder` is empty, private and outside the code.
 */
export function askForReports(scripts: string[], env: Env, folder: string): Record<string, string> {
  const asked = runnersIn(scripts).map((runner) =>
    runner.ask?.({ scripts, env, folder, outputIsRead: takersOf(scripts, runner).length > 0 }),
  );
  return Object.assign({}, ...asked);
}

/** What the tests of a gate that has ended did. Nothing if no runner showed itself. */
export async function readTests(gate: Gate): Promise<TestReport | undefined> {
  const started = startedIn(gate.scripts);
  const rows = RUNNERS.map((runner): [Runner, Watched] => {
    const commands = startsOf(runner, started).map(({ args }) => args);
    return [runner, { ...gate, commands, shown: commands.length > 0 ? partShown(gate, runner) : 'all' }];
  });
  const heard = await listenToLog(gate, rows);
  const seen = new Map<Runner, Run[]>();
  for (const [runner, watched] of rows) {
    const runs = await runsOf(runner, watched, trusted(heard.get(runner) ?? [], watched), seen.size > 0);
    if (runs.length > 0) seen.set(runner, runs);
  }
  if (seen.size === 0) return undefined;
  const runs = withoutCopies(seen);
  return reportOf(
    [...seen.keys()].map(({ name }) => name),
    runs,
    spellingsOf(gate.cwd),
  );
}

/** Output that a pipe has cut shows neither that no test ran nor, unless its end is there, that the runner broke off. */
function trusted(heard: Run[], { shown }: Watched): Run[] {
  if (shown === 'all') return heard;
  if (shown === 'some' && heard.some((run) => !run.finished)) return [];
  return heard.every((run) => run.partial && run.finished && ranIn(run) === 0) ? [] : heard;
}

async function runsOf(runner: Runner, gate: Watched, heard: Run[], othersRan: boolean): Promise<Run[]> {
  // A TAP file beside a known runner is a copy of what that said.
  if (!runner.collect || (runner === tap && othersRan)) return heard;
  try {
    return await runner.collect(gate, heard);
  } catch {
    return [...heard, unreadableRun()];
  }
}

/** A JUnit file beside another runner is taken to tell the same tests again, perhaps with more of their names. */
function withoutCopies(seen: Map<Runner, Run[]>): Run[] {
  const filed = seen.get(junit) ?? [];
  if (seen.size === 1 || filed.length === 0) return [...seen.values()].flat();
  seen.delete(junit);
  const runs = [...seen.values()].flat();
  const total = (some: Run[], count: (run: Run) => number) => some.reduce((sum, run) => sum + count(run), 0);
  const failures = (run: Run) => Math.max(run.failed.length, run.counts?.failed ?? 0);
  if (total(filed, failures) > total(runs, failures)) return runs.map((run) => ({ ...run, troubled: true }));
  const agree = [ranIn, failures].every((count) => total(filed, count) === total(runs, count));
  return agree && !runs.every(namesAll) && [...runs, ...filed].every(explainsFailures) ? filed : runs;
}

/** Runners print the real path of a folder that is reached through a link. */
function spellingsOf(cwd: string): string[] {
  try {
    return [...new Set([realpathSync(cwd), cwd])].sort((a, b) => b.length - a.length);
  } catch {
    return [cwd];
  }
}
