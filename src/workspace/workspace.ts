// A lane that is made ready to run the project's code, and the one way in which Main runs a command there.

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatDuration, listOf, oneLine } from '../base/text.ts';
import type { Config } from '../config/types.ts';
import { type Env, intoLane, type LaneEnvironment } from '../exec/environment.ts';
import { runShell } from '../exec/shell.ts';
import { asText } from '../lanes/git/git.ts';
import { fromProject } from '../lanes/git/repository.ts';
import { changesBetween } from '../lanes/git/trees.ts';
import {
  adoptIgnored,
  adoptSetupOutput,
  copyIncluded,
  dropGateOutput,
  isFolder,
  setAsideDir,
  setAsideIgnored,
} from '../lanes/ignored.ts';
import type { Lane } from '../lanes/lane.ts';
import { escapeName } from '../lanes/refs/refs.ts';
import { removeFolder } from '../lanes/removal.ts';
import { syncSubmodules } from '../lanes/submodules.ts';
import type { GateResult } from '../policy/state/results.ts';
import { confine as confined } from '../sandbox/confine.ts';
import type { Policy } from '../sandbox/policy.ts';
import { matcherOf, namesDependencies } from '../verify/paths.ts';
import { type Needs, type Purpose, policyFor, throwawayFolders, toolsFolder } from './bounds.ts';
import { type Proving, readyCaches } from './caches.ts';
import { environmentIn } from './environment.ts';
import { deniedTo, failingLines, gateLogsDir, tellRefused, uniqueName } from './logs.ts';
import type { Remote } from './remote.ts';
import { repointCopies } from './toolchains/editables.ts';
import { type LaneTurn, takeTurn } from './turns.ts';

/** What a workspace is used for just now. */
export interface Use {
  step: string;
  config: Config;
  /** No worker ever runs in its lane, which keeps nothing from one tree to the next. */
  isForProofs: boolean;
  /** Without it, the lane shares the workers' package caches. */
  proving?: Proving;
  isSandboxed: boolean;
  /** Variables that no grant lets through. */
  forgeLogins?: string[];
  /** If its code runs on a cluster. */
  remote?: Promise<Remote>;
  signal?: AbortSignal;
  /** Waits until no other project of the repository runs an exclusive gate. */
  exclusively<Result>(act: () => Promise<Result>): Promise<Result>;
  report: {
    started(command: string, log: string): void;
    ended(result: GateResult): void;
    notice(text: string): void;
  };
}

interface RunOptions extends Pick<LaneTurn, 'shuns'>, Partial<Omit<Needs, 'refusedLog'>> {
  /** What the shell is given, if that is not the command as it was written. */
  script?: string;
  cwd?: string;
  env?: Env;
  /** Hooks come from the checkout, and are not shown as running. */
  isHook?: boolean;
}

// What a shell answers for a command that it cannot find or execute.
export const CANNOT_START = [126, 127, undefined];

export class Workspace {
  constructor(
    readonly lane: Lane,
    readonly use: Use,
  ) {}

  with(config: Partial<Config>): Workspace {
    return new Workspace(this.lane, { ...this.use, config: { ...this.use.config, ...config } });
  }

  proving(proving: Proving | undefined): Workspace {
    return new Workspace(this.lane, { ...this.use, proving });
  }

  /** The same lane, with its code run on this machine. */
  here(): Workspace {
    return new Workspace(this.lane, { ...this.use, remote: undefined });
  }

  /** Leaves in the lane `tree` and what setup makes, which for workers may be from an earlier tree. Gives a failed setup. */
  async checkOut(base: string, tree: string): Promise<GateResult | undefined> {
    const { lane } = this;
    const { step, config, report, isForProofs, remote } = this.use;
    if (remote) return (await remote).ready(this, 'checkOut', base, tree);
    if (isForProofs) return this.renew(base, tree);
    const [ignored] = await Promise.all([lane.reset(base, tree), this.#emptyThrowaways()]);
    await syncSubmodules(lane, { keepIgnored: true });
    const folder = join(setAsideDir(lane.project), escapeName(step), uniqueName());
    const notCaches = ignored.filter((path) => !this.#isCache(path));
    const strays = await setAsideIgnored(lane, notCaches, folder);
    const named = oneLine(listOf(strays), 500);
    if (strays.length > 0) report.notice(`Ignored files that would not land were set aside: ${named} (in ${folder}).`);
    await this.#include();
    if (!config.setup || !(await this.isSetupDue(tree))) return undefined;
    const failure = await this.#setUp(config.setup, tree);
    // What setup changes in tracked files would pass for a worker's.
    await lane.reset(base, tree);
    await this.#include();
    return failure;
  }

  /** As a fresh clone is after setup, but for the `caches` and what `.worktreeinclude` names. Gives a failed setup. */
  async renew(base: string, tree: string): Promise<GateResult | undefined> {
    if (this.use.remote) return (await this.use.remote).ready(this, 'renew', base, tree);
    const { lane } = this;
    const { setup, caches } = this.use.config;
    const prefix = lane.project.prefix.replace(/[[*?\\]/g, '\\$&');
    const kept = caches.map((folder) => `/${prefix}${folder}/`);
    await lane.reset(base, tree, kept);
    for (const folder of caches) dropCargoPrograms(join(lane.cwd, folder));
    const cleaning = syncSubmodules(lane, { keepIgnored: false });
    const { proving, isSandboxed } = this.use;
    const caching = proving && isSandboxed && readyCaches(lane, proving);
    await Promise.all([cleaning, caching, removeFolder(toolsFolder(lane)), this.#emptyThrowaways()]);
    await this.#include();
    return setup ? this.#setUp(setup, tree) : undefined;
  }

  async isSetupDue(tree: string): Promise<boolean> {
    const { lane } = this;
    const last = lane.isWhole && !this.use.remote ? lane.notes.setup : undefined;
    if (!last || last.command !== this.use.config.setup) return true;
    const changes = await changesBetween(lane.project, last.tree, tree).catch(() => undefined);
    return changes?.some(({ path }) => namesDependencies(path)) ?? true;
  }

  /** Whether setup or earlier gates have left what makes a round here quicker than a clean one. */
  get isWarm(): boolean {
    // Dot folders are small caches, such as pytest's.
    const isBuilt = (path: string) => isFolder(path) && !/(^|\/)\./.test(path) && !this.#isCache(path);
    return this.use.config.setup !== undefined || Object.keys(this.lane.notes.ignored).some(isBuilt);
  }

  /** After gates or hooks, so that what they left is not taken for a worker's. */
  async tidy(): Promise<void> {
    if (this.use.isForProofs) return;
    await (this.use.remote ? (await this.use.remote).tidy(this) : dropGateOutput(this.lane));
  }

  environment(purpose: Purpose): Promise<LaneEnvironment> {
    return environmentIn(this.lane, this.use, purpose);
  }

  /** Nothing if the user has said to go without a sandbox, or if a pod is the sandbox. */
  policy(needs: Needs): Policy | undefined {
    return this.use.isSandboxed && !this.use.remote ? policyFor(this.lane, this.use, needs) : undefined;
  }

  /** Runs a command once. `unusable` here means only that it did not start. */
  async run(command: string, options: RunOptions = {}): Promise<GateResult> {
    const { step, config, signal, report } = this.use;
    const { script = command, cwd = this.lane.cwd, env, shuns, isHook, purpose = 'gate' } = options;
    if (this.use.remote) return (await this.use.remote).run(this, script, purpose);
    const name = uniqueName();
    const log = join(gateLogsDir(this.lane.project, step), `${name}.log`);
    const lane = await this.environment(purpose);
    const refusedLog = `${log}.refused`;
    const policy = this.policy({ ...options, purpose, refusedLog });
    // A path to the checkout in a gate would have it check the checkout.
    const redirected = (text: string) => (isHook ? text : intoLane(text, lane, existsSync));
    const start = () => {
      signal?.throwIfAborted();
      if (!isHook) report.started(command, log);
      const inLane = redirected(script);
      const confine = (argv: string[]) => confined(policy, argv);
      const timeoutMs = config.limits.gate;
      return runShell(inLane, { cwd, env, lane, confine, mark: `gate.${name}`, log, timeoutMs, signal });
    };
    const onWait = () => report.notice(`\`${oneLine(command, 200)}\` waits, since a gate must run alone.`);
    const { result, overlapped } = await takeTurn({ kind: 'command', shuns }, start, { signal, onWait });
    const { exitCode, timedOut, ms } = result;
    const refusal = tellRefused(refusedLog);
    if (refusal) report.notice(refusal);
    if (exitCode === 0) return { command, status: 'green', ms, log };
    const ending = timedOut
      ? `It timed out after ${formatDuration(config.limits.gate)}.`
      : `It exited with ${exitCode ?? 'no status'}.`;
    const status = timedOut ? 'timeout' : CANNOT_START.includes(exitCode) ? 'unusable' : 'red';
    const excerpt = [failingLines(log, this.lane.cwd), refusal, ending].filter(Boolean).join('\n').trim();
    const denied = deniedTo(redirected(command), log, lane, policy);
    return { command, status, ms, log, excerpt, ...(overlapped && { overlapped }), ...(denied && { denied }) };
  }

  #isCache(ignored: string): boolean {
    return matcherOf(this.use.config.caches)(fromProject(this.lane.project, asText(ignored)).replace(/\/$/, ''));
  }

  #emptyThrowaways(): Promise<unknown> {
    return Promise.all(Object.values(throwawayFolders(this.lane)).map(removeFolder));
  }

  async #include(): Promise<void> {
    const { lane } = this;
    const copied = await copyIncluded(lane);
    if (copied.length === 0) return;
    repointCopies({ checkout: lane.project.root, dir: lane.dir }, copied);
    if (!this.use.isForProofs) await adoptIgnored(lane);
  }

  async #setUp(command: string, tree: string): Promise<GateResult | undefined> {
    const { lane } = this;
    lane.note({ setup: undefined });
    const result = await this.run(command, { purpose: 'setup' });
    this.use.report.ended(result);
    if (!this.use.isForProofs) await adoptSetupOutput(lane);
    if (result.status !== 'green') return result;
    lane.note({ setup: { command, tree } });
    return undefined;
  }
}

const [PROFILE_MARK, MAX_DEPTH] = ['.fingerprint', 2];

/**
 * Cargo checks what is in `deps`, but never deletes the programs that it has copied out of there, so one that the project
 * no longer builds would still run. It copies the others out again at no cost.
 */
function dropCargoPrograms(folder: string, depth = 0): void {
  if (depth === 0 && !existsSync(join(folder, '.rustc_info.json'))) return;
  const entries = readdirSync(folder, { withFileTypes: true });
  const isProfile = entries.some(({ name }) => name === PROFILE_MARK);
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (isProfile ? !entry.isDirectory() || entry.name === 'examples' : entry.name === 'doc')
      rmSync(path, { recursive: true });
    else if (!isProfile && entry.isDirectory() && depth < MAX_DEPTH) dropCargoPrograms(path, depth + 1);
  }
}
