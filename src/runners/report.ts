/** What the tests of one gate did. */
export interface TestReport {
  /** The rows of the table that were seen. One gate may run several, or one several times. */
  runners: string[];
  /** Every runner that began reached its summary. */
  finished: boolean;
  /** Passed and failed. Tests that were skipped, left to do or filtered out do not count. */
  ran: number;
  passed: string[];
  /** A package, file or module that fails to build or load is here too. */
  failed: string[];
  /** `passed` and `failed` name every test that ran. */
  allNamed: boolean;
  /** `failed` names every failure, and no test was left unrun because of one. */
  failuresExplained: boolean;
}

/** One run of one runner. */
export interface TestRun {
  passed: string[];
  failed: string[];
  finished: boolean;
  /** The runner's own counts, where they may be more than the names. */
  counts?: { passed: number; failed: number };
  /** Something failed outside a test, or a failure kept tests from running. */
  troubled?: boolean;
  /** There may be more tests than were named or counted. */
  partial?: boolean;
}

export const newRun = (): TestRun => ({ passed: [], failed: [], finished: false });

export const unreadableRun = (): TestRun => ({ ...newRun(), partial: true });

const failuresIn = (run: TestRun): number => Math.max(run.counts?.failed ?? 0, run.failed.length);

export const ranIn = (run: TestRun): number => (run.counts?.passed ?? run.passed.length) + failuresIn(run);

export const totalRan = (runs: TestRun[]): number => runs.reduce((sum, run) => sum + ranIn(run), 0);
export const totalFailures = (runs: TestRun[]): number => runs.reduce((sum, run) => sum + failuresIn(run), 0);
export const namesAll = (run: TestRun): boolean => !run.partial && ranIn(run) === run.passed.length + run.failed.length;

export const explainsFailures = (run: TestRun): boolean =>
  run.finished && !run.troubled && failuresIn(run) === run.failed.length;

export function toReport(runners: string[], runs: TestRun[], cwd: string[]): TestReport {
  const times = new Map<string, number>();
  const numbered = (raw: string) => {
    const name = cwd.reduce((text, folder) => text.replaceAll(`${folder}/`, '').replaceAll(folder, '.'), raw);
    const time = (times.get(name) ?? 0) + 1;
    times.set(name, time);
    return time === 1 ? name : `${name} (${time})`;
  };
  // Failures are numbered first, so that one more among tests of the same name is always a new name.
  const failed = runs.flatMap((run) => run.failed).map(numbered);
  return {
    runners,
    finished: runs.every((run) => run.finished),
    ran: totalRan(runs),
    passed: runs.flatMap((run) => run.passed).map(numbered),
    failed,
    allNamed: runs.every(namesAll),
    failuresExplained: runs.every(explainsFailures),
  };
}

/** The 2 in "1 failed, 2 passed". */
export const countBefore = (summary: string, word: string): number =>
  Number(new RegExp(`\\b(\\d+) ${word}\\b`).exec(summary)?.[1] ?? 0);

/** The 2 in "Failed: 1, Passed: 2" or "errors=2". */
export const countAfter = (summary: string, word: string): number =>
  Number(new RegExp(`(?:^|[,(-] ?)${word}[:=] *(\\d+)`).exec(summary)?.[1] ?? 0);
