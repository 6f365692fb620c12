import type { Env } from '../exec/environment.ts';
import type { TestRun } from './report.ts';

/** A row of the table. */
export interface Runner {
  name: string;
  /** Git glob pathspecs, without the `:(glob)`, of the files that may hold its tests. */
  testFiles: string[];
  /** For `git grep -E`: such a file really holds a test. */
  testMarker: string;
  /** Whether this command starts the runner to run tests. `program` has no folder. */
  starts(program: string, args: string[]): boolean;
  /** Whether such a command picks certain tests. */
  selects(args: string[], program: string): boolean;
  /** Variables that make it report more. They must never change whether a gate passes. */
  ask?(request: ReportRequest): Record<string, string>;
  /** Where it has to be told on its command line to go on after a failure: the option, and the word that it follows. */
  goOn?(program: string, args: string[]): { option: string; after: string } | undefined;
  /** Reads its output. */
  listen?(gate: Watched): Listener;
  /** Its runs, from report files and from what its listeners heard. */
  collect?(gate: Watched, heard: TestRun[]): Promise<TestRun[]> | TestRun[];
}

export interface ReportRequest {
  scripts: string[];
  env: Env;
  folder: string;
  /** The gate may read or filter what the runner prints. */
  outputIsRead: boolean;
}

export interface Gate {
  scripts: string[];
  log: string;
  folder: string;
  cwd: string;
  startedAt: number;
}

/** A gate as one runner sees it. */
export interface Watched extends Gate {
  /** The arguments of each command in the scripts that starts this runner. */
  commands: string[][];
  /** How much of its output the gate's pipes let through to the log. */
  shown: 'all' | 'end' | 'some';
}

export interface Listener {
  hear(line: string): void;
  /** The runner is in the middle of a run, so another's output is probably printed by one of its tests. */
  isRunning(): boolean;
  end(): TestRun[];
}

export const JVM_TEST_FILES = ['java', 'kt', 'groovy', 'scala'].flatMap((ending) => [
  `**/src/test/**/*.${ending}`,
  `**/src/*Test/**/*.${ending}`,
]);

export const JVM_TEST_MARKER =
  '@([[:alnum:]_]+\\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory)([^[:alnum:]_]|$)|extends[[:space:]]+(TestCase|Specification)';

export const JS_TEST_FILES = ['**/*.test.*[jt]s', '**/*.spec.*[jt]s', '**/*.test.[jt]sx', '**/*.spec.[jt]sx'];

export const JS_TEST_MARKER = '(^|[^[:alnum:]_.$])(test|it)(\\.(each|for|concurrent|only))*[[:space:]]*[(`]';
