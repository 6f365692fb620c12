// Whether a gate's run is green, from its exit status and from what its tests did.
import { listOf, oneLine, plural } from '../base/text.ts';
import type { GateResult } from '../policy/state/results.ts';
import type { TestReport } from '../runners/report.ts';
import { runnersIn } from '../runners/table.ts';
import type { EarlierRun } from './earlier-runs.ts';
import { checksMoreThanTests, wantsFailure } from './scripts.ts';
import type { Tried } from './try-gate.ts';

/** Each question is asked only when the answer matters, since it may cost a run. */
export interface Context {
  /** The failures that the Human has accepted for this gate. */
  known: string[];
  /** The tree is the base, so there is nothing to compare it with. */
  isBase: boolean;
  /** The same gate on the base. `recall` never runs it, and `find` may. */
  recall(): Promise<EarlierRun | undefined>;
  find(): Promise<EarlierRun | undefined>;
  /** Whether the change could make a test vanish in a way that no other gate would show. */
  mayHideTests(report: TestReport): Promise<boolean>;
  /** Whether there are tests that these runners should have found. */
  expectsTests(runners: string[]): Promise<boolean>;
  /** Where the gate's scripts are. */
  cwd: string;
}

/** Stands among the names of failing tests, so that the Human can accept it as they can those. */
export const NO_TEST_RAN = '(no test ran)';

const MAX_FAILING = 1000;
const MAX_NAME = 300;

export async function judge({ result, tests, scripts }: Tried, context: Context): Promise<GateResult> {
  const counted = tests ? { ...result, tests: tests.ran } : result;
  if (result.status !== 'green' && result.status !== 'red') return counted;
  const fault = result.status === 'green' ? await faultOf(tests, scripts, context) : undefined;
  const judged: GateResult = fault
    ? { ...counted, status: 'red', excerpt: `It exited with 0, but ${fault.why}.`, failing: fault.failing }
    : { ...counted, failing: result.status === 'red' ? failuresOf(tests, scripts, context) : undefined };
  const unknown = judged.failing?.filter((name) => !context.known.includes(name));
  if (judged.status === 'red' && unknown?.length !== 0) return withNewFailures(judged, unknown, context);
  const vanished = tests && (await vanishedFrom(tests, context));
  return { ...judged, status: judged.status === 'red' ? 'known' : 'green', ...(vanished && { vanished }) };
}

/** Why an exit status of 0 is not enough. */
async function faultOf(
  tests: TestReport | undefined,
  scripts: string[],
  { isBase, recall, find, expectsTests, cwd }: Context,
): Promise<{ why: string; failing?: string[] } | undefined> {
  if (tests?.finished && tests.ran === 0) {
    // A command may only compile the tests, or look for doctests that a crate need not have.
    const isForTests = runnersIn(scripts).length > 0 && !scripts.some((script) => /\s--doc\b/.test(script));
    const isFault = isForTests ? await expectsTests(tests.runners) : !isBase && Boolean((await find())?.tests?.ran);
    return isFault ? { why: 'it ran no test', failing: [NO_TEST_RAN] } : undefined;
  }
  if (isBase || (tests?.finished && tests.failed.length === 0)) return undefined;
  const onBase = await (tests || runnersIn(scripts).length > 0 ? find() : recall());
  if (!onBase) return undefined;
  const brokeOff = { why: 'its tests ended before their summary' };
  if (!tests) return onBase.tests?.finished && onBase.tests.ran > 0 ? brokeOff : undefined;
  if (!tests.finished) return onBase.exitedZero && onBase.tests?.finished === false ? undefined : brokeOff;
  const before = new Set(onBase.exitedZero ? onBase.tests?.failed : []);
  const failing = namesOf(tests.failed.filter((name) => !before.has(name)));
  if (failing.length === 0 || wantsFailure(scripts, cwd)) return undefined;
  return { why: `these tests failed: ${listOf(failing, 10)}`, failing: failing.slice(0, MAX_FAILING) };
}

/** Nothing unless these are all that is wrong. */
function failuresOf(tests: TestReport | undefined, scripts: string[], { cwd }: Context): string[] | undefined {
  const count = tests?.failuresExplained ? tests.failed.length : 0;
  return tests && count > 0 && count <= MAX_FAILING && !checksMoreThanTests(scripts, cwd)
    ? namesOf(tests.failed)
    : undefined;
}

function withNewFailures(result: GateResult, unknown: string[] | undefined, { known }: Context): GateResult {
  if (!unknown || known.length === 0) return result;
  return { ...result, excerpt: `Not among the known failures: ${listOf(unknown, 10)}.\n${result.excerpt}` };
}

async function vanishedFrom(tests: TestReport, context: Context): Promise<string | undefined> {
  if (context.isBase) return undefined;
  const onBase = (await context.recall()) ?? ((await context.mayHideTests(tests)) ? await context.find() : undefined);
  const before = onBase?.tests;
  if (!before) return undefined;
  const now = new Set([...tests.passed, ...tests.failed]);
  // A file or package that did not load is named as a failure, and is no test.
  const ranBefore = before.failuresExplained ? [...before.passed, ...before.failed] : before.passed;
  const gone = before.allNamed && tests.allNamed ? ranBefore.filter((name) => !now.has(name)) : undefined;
  const count = gone?.length ?? before.ran - tests.ran;
  if (count <= 0) return undefined;
  return `${plural(count, 'test')} ran before the change and not with it${gone ? `: ${listOf(namesOf(gone))}` : ''}`;
}

const namesOf = (names: string[]): string[] => names.map((name) => oneLine(name, MAX_NAME));
