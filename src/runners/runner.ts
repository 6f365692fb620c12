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
  /** How to run one test: the start of a command that starts it, the usual such start, and what follows. */
  one?: {
    startedBy: RegExp;
    program: string;
    args: string;
    /** What follows to run the tests in these files of its own. */
    forFiles?(paths: string[]): string[];
  };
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
  /** Only the output between this part's marks is read. */
  part?: number;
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

/** Whether one of the options is there, with or without `=value`. */
export const hasOption = (args: string[], options: string): boolean =>
  args.some((arg) => options.split(' ').includes(arg.replace(/=.*/s, '')));

/** The arguments that are neither options nor the values of those in `valued`. */
export const operands = (args: string[], valued: RegExp): string[] =>
  args.filter((arg, at) => !arg.startsWith('-') && !valued.test(args[at - 1] ?? ''));

/** The last value given to an option, as `option value` or `option=value`. */
export function valueGiven(args: string[], option: RegExp): string | undefined {
  const at = args.findLastIndex((arg) => option.test(arg.replace(/=.*/s, '')));
  const arg = args[at];
  if (arg === undefined) return undefined;
  return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : args[at + 1];
}

/** `.`, `tests/` and `test/*.js` stand for all the tests there are. */
export const narrows = (operand: string): boolean =>
  !/^(\.\/?|(\.\/)?(tests?|specs?|src|__tests__)\/?)$|\*|^\$/.test(operand);

export const mentions = (scripts: string[], pattern: RegExp): boolean => scripts.some((text) => pattern.test(text));

/** The user's own value of a variable, and then ours. */
export const appended = (value: string | undefined, more: string, separator = ' '): string =>
  value ? `${value}${separator}${more}` : more;

/** So that none is taken for an option or a package's name. */
export const asPaths = (paths: string[]): string[] => paths.map((path) => `./${path}`);

export const classesIn = (paths: string[]): string[] => paths.map((path) => path.replace(/^.*\/|\.\w+$/g, ''));
