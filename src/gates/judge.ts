// Whether a gate's run is green, from its exit status and from what its tests did, now and on the base.

import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../base/data.ts';
import { readJson, writeJson } from '../base/files/evidence-files.ts';
import { namesIn } from '../base/files/files.ts';
import { MEMORY_FOLDER, type Project } from '../base/project.ts';
import { listOf, oneLine, plural } from '../base/text.ts';
import { fields, git, remembering } from '../lanes/git/git.ts';
import type { GateResult } from '../policy/state/results.ts';
import type { TestReport } from '../runners/report.ts';
import { runnersIn } from '../runners/table.ts';
import type { Tried } from './pass.ts';
import { checksMoreThanTests, wantsFailure } from './scripts.ts';

/** Each question is asked only when the answer matters, since it may cost a run. */
interface Context {
  /** The failures that the user has accepted for this gate. */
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

/** Stands among the names of failing tests, so that the user can accept it as they can those. */
const NO_TEST_RAN = '(no test ran)';

type Fault = { why: string; failing?: string[] };

const MAX_FAILING = 1000;
const MAX_NAME = 300;

export async function judge(tried: Tried, context: Context): Promise<GateResult> {
  const { result, tests } = tried;
  const counted = tests ? { ...result, tests: tests.ran } : result;
  if (result.status !== 'green' && result.status !== 'red') return counted;
  const fault = result.status === 'green' ? ((await faultOf(tried, context)) ?? faultOfPart(tried)) : undefined;
  const judged: GateResult = fault
    ? { ...counted, status: 'red', excerpt: `It exited with 0, but ${fault.why}.`, failing: fault.failing }
    : { ...counted, failing: result.status === 'red' ? failuresOf(tried, context) : undefined };
  const unknown = judged.failing?.filter((name) => !context.known.includes(name));
  if (judged.status === 'red' && unknown?.length !== 0) return withNewFailures(judged, unknown, context);
  const vanished = tests && (await vanishedFrom(tests, context));
  return { ...judged, status: judged.status === 'red' ? 'known' : 'green', ...(vanished && { vanished }) };
}

/** Why an exit status of 0 is not enough. */
async function faultOf({ tests, scripts }: Tried, context: Context): Promise<Fault | undefined> {
  const { isBase, recall, find, expectsTests, cwd } = context;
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

function faultOfPart({ emptyPart }: Tried): Fault | undefined {
  const part = emptyPart && `\`${oneLine(emptyPart, 200)}\``;
  return part ? { why: `${part} ran no test`, failing: [`${part} ${NO_TEST_RAN}`] } : undefined;
}

/** Nothing unless these are all that is wrong. */
function failuresOf({ tests, scripts }: Tried, { cwd }: Context): string[] | undefined {
  const failed = tests?.failuresExplained ? tests.failed : [];
  const isAll = failed.length > 0 && failed.length <= MAX_FAILING && !checksMoreThanTests(scripts, cwd);
  return isAll ? namesOf(failed) : undefined;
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

// What the tests of each gate did in clean lanes, so that a step is compared with its base without running that again.

/** With no `tests`, the gate said nothing of any. */
export interface EarlierRun {
  exitedZero: boolean;
  tests?: TestReport;
}

const MAX_KEPT = 500;

const folderOf = ({ evidenceDir }: Project): string => join(evidenceDir, 'tests');

/** The same for two trees or commits that differ in nothing but memory. */
export const codeDigest = remembering(async ({ root, prefix }, tree: string) => {
  const folders = [...prefix.matchAll(/\//g)].map(({ index }) => prefix.slice(0, index + 1));
  const entries = fields(await git(root, ['ls-tree', '-z', tree, '--', '.', ...folders]));
  return digestOf(entries.filter((entry) => !entry.endsWith(`\t${prefix}${MEMORY_FOLDER}`)));
});

const fileOf = async (project: Project, tree: string, command: string): Promise<string> =>
  join(folderOf(project), `${digestOf([await codeDigest(project, tree), command])}.json`);

export const earlierRun = async (project: Project, tree: string, command: string): Promise<EarlierRun | undefined> =>
  readJson(await fileOf(project, tree, command));

export async function keepRun(project: Project, tree: string, command: string, run: EarlierRun): Promise<void> {
  mkdirSync(folderOf(project), { recursive: true });
  writeJson(await fileOf(project, tree, command), run);
}

export function pruneEarlierRuns(project: Project): void {
  const files = namesIn(folderOf(project)).map((name) => join(folderOf(project), name));
  const dated = files.map((file) => ({ file, at: statSync(file).mtimeMs })).sort((a, b) => b.at - a.at);
  for (const { file } of dated.slice(MAX_KEPT)) rmSync(file, { force: true });
}
