// The gates in order, once each, in one workspace.

import { mkdirSync } from 'node:fs';
import { digestOf } from '../base/data.ts';
import type { Project } from '../base/project.ts';
import { buildEnvironment } from '../exec/environment.ts';
import { NOT_LITERAL, tryGit } from '../lanes/git/git.ts';
import { changesBetween, withFiles } from '../lanes/git/trees.ts';
import { commitTree } from '../lanes/refs/refs.ts';
import { removeFolder } from '../lanes/removal.ts';
import { isGreen } from '../policy/gates/results.ts';
import type { GateResult } from '../policy/state/results.ts';
import type { KnownFailures } from '../policy/state/state.ts';
import { askForReports, readTests } from '../runners/read.ts';
import type { TestReport } from '../runners/report.ts';
import { RUNNERS, selectsTests, withoutFailFast } from '../runners/table.ts';
import { type Judged, Services } from '../workspace/services.ts';
import type { LaneTurn } from '../workspace/turns.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { guardGate } from './guards/guard.ts';
import { emptyPartOf } from './guards/parts.ts';
import { codeDigest, type EarlierRun, earlierRun, judge, keepRun } from './judge.ts';
import { scriptsStartedBy } from './scripts.ts';
import { GatesUnderWay } from './under-way.ts';

interface Landing {
  message: string;
  memory: Map<string, string>;
}

export interface Pass extends Judged {
  commands: string[];
  /** Those that the card names. */
  own: string[];
  known: KnownFailures;
  /** What the commit will say and which memory files it will carry, as far as that is known. */
  landing?(): Promise<Landing>;
  /** Where the base can be run beside it. */
  baseWorkspace: Workspace;
  /** It may use what workers and earlier rounds left in the lane, so it proves nothing. */
  warm?: boolean;
  /** Those that have passed on this tree. They are left out if the lane is still as they left it. */
  proved?: string[];
  /** A failure does not end it. */
  keepsGoing?: boolean;
  shuns?(command: string): LaneTurn['shuns'];
  /** May put another result in its place. `again` runs the gate once more. */
  review?(result: GateResult, again: () => Promise<GateResult>): Promise<GateResult>;
}

/** A failed setup or service counts as the gate that failed. */
export async function runPass(workspace: Workspace, pass: Pass): Promise<GateResult[]> {
  const code = await codeDigest(workspace.lane.project, pass.tree);
  const underWay = new GatesUnderWay(code, pass.warm ? [] : pass.commands);
  return passOn(workspace, { ...pass, code, underWay }).finally(() => underWay.end());
}

type Begun = Pass & { code: string; underWay: GatesUnderWay };

async function passOn(workspace: Workspace, pass: Begun): Promise<GateResult[]> {
  const { lane, use } = workspace;
  const { code, commands, proved = [], warm } = pass;
  const landing = await pass.landing?.();
  const memory = landing && memoryDigest(landing.memory);
  const of = digestOf([code, memory, use.config.setup]);
  const earlier = lane.isWhole && lane.notes.proof?.of === of ? lane.notes.proof.gates : [];
  const goesOn =
    earlier.length > 0 && earlier.every((command, at) => commands[at] === command && proved.includes(command));
  const done = goesOn ? earlier : [];
  if (goesOn) lane.note({ proof: undefined });
  const head = await headOf(lane.project, pass, landing);
  const failedSetup = goesOn ? undefined : await (warm ? workspace.checkOut(head, head) : workspace.renew(head, head));
  if (failedSetup) return [failedSetup];
  const services = new Services(workspace);
  const left = commands.slice(done.length);
  const results = await runAmong(services, { ...pass, head }, left).finally(() => services.stop());
  if (results.length + use.config.services.length > 0) await workspace.tidy();
  if (use.isForProofs && results.every(isGreen)) lane.note({ proof: { of, gates: commands } });
  return memory ? results.map((result) => ({ ...result, memory })) : results;
}

export const memoryDigest = (memory: Landing['memory']): string => digestOf([...memory]);

/** A commit like the one that would land, since a gate may look at HEAD, at `git status` or at every Markdown file. */
export async function headOf(
  project: Project,
  { base, tree, changed }: Pick<Pass, 'base' | 'tree' | 'changed'>,
  landing?: Landing,
): Promise<string> {
  const { message = 'Work in progress', memory = new Map() } = landing ?? {};
  if (!changed && memory.size === 0) return base;
  return commitTree(project, await withFiles(project, tree, memory), base, message);
}

/** The gate and those before it, on the base. The last result is its own, or the failure of setup or a service. */
export async function tryOnBase(pass: Pass, command: string): Promise<GateResult[]> {
  const { base, own, known, baseWorkspace } = pass;
  const commands = pass.commands.slice(0, pass.commands.indexOf(command) + 1);
  const onBase = { base, tree: base, changed: false, commands, own, known, baseWorkspace, keepsGoing: true };
  return runPass(baseWorkspace, onBase);
}

async function runAmong(services: Services, pass: Begun, commands: string[]): Promise<GateResult[]> {
  const unready = await services.bringUp(pass);
  if (unready) return [unready];
  const results: GateResult[] = [];
  for (const command of commands) {
    const run = async () => judged(services.workspace, pass, await tryGate(services, command, pass.shuns?.(command)));
    const first = await run();
    pass.underWay.end(command);
    const result = (await pass.review?.(first, run)) ?? first;
    results.push(result);
    if (!isGreen(result) && !pass.keepsGoing) break;
  }
  return results;
}

async function judged(workspace: Workspace, pass: Begun, tried: Tried): Promise<GateResult> {
  const { project } = workspace.lane;
  const { base, tree, own, warm } = pass;
  const { command, status } = tried.result;
  const isOwn = own.includes(command);
  const recall = async () => {
    const kept = await earlierRun(project, base, command);
    if (kept || !pass.changed) return kept;
    await pass.underWay.awaitOn(project, base, command, workspace.use.signal);
    return earlierRun(project, base, command);
  };
  const result = await judge(tried, {
    known: (!isOwn && pass.known.find((each) => each.command === command)?.tests) || [],
    isBase: !pass.changed,
    recall,
    find: async () => (await recall()) ?? (warm ? undefined : runOnBase(workspace, pass, command)),
    mayHideTests: (tests) => mayHideTests(workspace, pass, tests),
    expectsTests: async (runners) => (isOwn && selectsTests(command)) || holdsTests(workspace, [base, tree], runners),
    cwd: workspace.lane.cwd,
  });
  if (warm) return result;
  if (status === 'green' || status === 'red')
    await keepRun(project, tree, command, { exitedZero: status === 'green', tests: tried.tests });
  return workspace.use.isForProofs ? { ...result, clean: true } : result;
}

async function runOnBase({ lane, use }: Workspace, pass: Pass, command: string): Promise<EarlierRun> {
  use.report.notice('A gate is run without the change, to compare what its tests do.');
  await tryOnBase(pass, command);
  return (await earlierRun(lane.project, pass.base, command)) ?? { exitedZero: false };
}

/** Not if it only adds files, or if the project's gates have run the tests of the same runners on the base. */
async function mayHideTests({ lane, use }: Workspace, { base, tree }: Pass, { runners }: TestReport): Promise<boolean> {
  const changes = await changesBetween(lane.project, base, tree);
  const runs = await Promise.all(use.config.gates.map((gate) => earlierRun(lane.project, base, gate)));
  const covered = runs.flatMap((run) => run?.tests?.runners ?? []);
  return changes.some(({ status }) => status !== 'added') && !runners.every((name) => covered.includes(name));
}

async function holdsTests({ lane }: Workspace, trees: string[], runners: string[]): Promise<boolean> {
  for (const { name, testFiles, testMarker } of RUNNERS) {
    if (!runners.includes(name) || testFiles.length === 0) continue;
    const query = ['grep', '--quiet', '-E', '-e', testMarker, ...trees];
    const files = testFiles.map((glob) => `:(glob)${glob}`);
    const { exitCode } = await tryGit(lane.project.dir, [...query, '--', ...files], { env: NOT_LITERAL });
    // Only 1 says that there is none.
    if (exitCode !== 1) return true;
  }
  return false;
}

export interface Tried {
  /** By its exit status alone. */
  result: GateResult;
  tests?: TestReport;
  /** One of its commands, which picked tests and ran none. */
  emptyPart?: string;
  /** The command, and the scripts that it starts. */
  scripts: string[];
}

export async function tryGate(services: Services, command: string, shuns?: LaneTurn['shuns']): Promise<Tried> {
  const { workspace } = services;
  const { lane, use } = workspace;
  if (use.remote) return (await use.remote).tryGate(services, command, shuns);
  const isExclusive = use.config.exclusiveGates.includes(command);
  const folder = `${lane.dir}.reports`;
  await removeFolder(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const whole = withoutFailFast(command);
  const scripts = scriptsStartedBy(whole, lane.cwd);
  const environment = buildEnvironment({ env: services.env, lane: await workspace.environment('gate') });
  const asked = askForReports(scripts, environment, folder);
  const guarded = guardGate(whole, lane.cwd, folder);
  const options = {
    script: guarded.script,
    env: { ...services.env, ...asked, ...guarded.env },
    write: [folder],
    ports: services.ports,
  };
  const startedAt = Date.now();
  const ran = await (isExclusive
    ? use.exclusively(() => workspace.run(command, { ...options, shuns: () => true }))
    : workspace.run(command, { ...options, shuns }));
  const result = ran.excerpt ? { ...ran, excerpt: [...services.casualties, ran.excerpt].join('\n') } : ran;
  const gate = { scripts, log: result.log, folder, cwd: lane.cwd, startedAt };
  const tests = await readTests(gate);
  const emptyPart = result.status === 'green' && tests?.ran ? await emptyPartOf(guarded.parts, gate) : undefined;
  return { result, tests, emptyPart, scripts };
}
