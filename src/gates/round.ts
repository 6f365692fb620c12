// A round of gates: a pass, a clean second try of what fails, and then the question whose fault a failure is.
import { readEnd } from '../base/files/evidence-files.ts';
import { oneLine } from '../base/text.ts';
import { isGreen } from '../policy/gates/results.ts';
import type { GateResult } from '../policy/state/results.ts';
import type { LaneTurn } from '../workspace/turns.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Pass, runPass, tryOnBase } from './pass.ts';

export interface Round extends Omit<Pass, 'warm' | 'shuns' | 'review'> {
  /** For every clean pass. */
  workspace: Workspace;
  /** Where the first pass runs, if it is only to give quick word. */
  warmWorkspace?: Workspace;
  /** A failure of a first pass that was made earlier. */
  failed?: GateResult;
  /** The step is to mend setup, so its failing on the base excuses nothing. */
  mendsSetup?: boolean;
}

const NAMES_MEMORY = /\.pitwall\/(STEPS|DECISIONS)\.md/;
const MAX_READ_BYTES = 16 * 1024;
const CLASH = /EADDRINUSE|already (in use|allocated|exists|running)|\block(ed)?\b|deadlock|\bbusy\b|other users/i;

/** Gives the results of the last pass. */
export async function runRound(round: Round): Promise<GateResult[]> {
  const { workspace, warmWorkspace, failed } = round;
  const { report } = workspace.use;
  const firstTries = new Map(failed ? [[failed.command, failed]] : []);
  const clean: Pass = {
    ...round,
    shuns: (command) => shunsOf(firstTries.get(command)),
    review: async (result, again) => {
      const first = firstTries.get(result.command);
      return reported(workspace, first ? await afterFailure(first, result, again) : result);
    },
  };
  let results = await (warmWorkspace ? runPass(warmWorkspace, { ...clean, warm: true }) : runPass(workspace, clean));
  let spentMs = 0;
  for (;;) {
    const fresh = results.filter((result) => !isGreen(result) && !result.service && !firstTries.has(result.command));
    if (fresh.length === 0) break;
    for (const result of fresh) {
      firstTries.set(result.command, result);
      report.notice(`\`${oneLine(result.command, 200)}\` failed, and is tried once more in a clean lane.`);
    }
    spentMs += results.reduce((sum, { ms }) => sum + ms, 0);
    results = await runPass(workspace, { ...clean, proved: [] });
    // What setup made in the workers' lane may be out of date.
    if (results.every(isGreen) && warmWorkspace?.lane.isWhole) warmWorkspace.lane.note({ setup: undefined });
  }
  const blamed: GateResult[] = [];
  for (const result of results) blamed.push(isGreen(result) || result.service ? result : await blame(round, result));
  return blamed.map((result, at) => (at === blamed.length - 1 ? { ...result, ms: result.ms + spentMs } : result));
}

/** A pass whose failure does not count until a round has tried it again. */
export async function runFirstPass(round: Round): Promise<GateResult[]> {
  const { workspace } = round;
  const results = await runPass(workspace, { ...round, review: async (result) => reported(workspace, result) });
  return results.map((result) => (isGreen(result) ? result : { ...result, unconfirmed: true }));
}

/** Every command, and on the base those up to the last that fails. */
export async function runAgainstBase(round: Round): Promise<{ results: GateResult[]; onBase: GateResult[] }> {
  const results = await runRound({ ...round, keepsGoing: true });
  const last = results.findLast(({ status, command }) => status === 'red' && round.commands.includes(command));
  return { results, onBase: last ? await tryOnBase(round, last.command) : [] };
}

/** Other steps' workers may run for hours, so they are waited for only if one of them looks like the cause. */
function shunsOf(first: GateResult | undefined): LaneTurn['shuns'] {
  return first && (({ kind }) => kind === 'command' || looksLikeClash(first));
}

const looksLikeClash = ({ overlapped, excerpt = '' }: GateResult): boolean =>
  Boolean(overlapped) && CLASH.test(excerpt);

/** A gate that passes only now is flaky, unless it failed because of what ran beside it. */
async function afterFailure(first: GateResult, result: GateResult, again: () => Promise<GateResult>) {
  if (!isGreen(result) || looksLikeClash(first)) return result;
  const third = first.overlapped ? await again() : undefined;
  const ms = result.ms + (third?.ms ?? 0);
  if (third && isGreen(third)) return { ...result, ms };
  return { ...result, ms, status: 'flaky' as const, excerpt: first.excerpt, log: first.log };
}

/** A failure is told once it is final. */
function reported({ use }: Workspace, result: GateResult): GateResult {
  if (isGreen(result)) use.report.ended(result);
  return result;
}

/** It names a memory file, and passes with those as the base has them. */
async function isMemorysFault(round: Round, { command, log }: GateResult): Promise<boolean> {
  if (!round.landing || !NAMES_MEMORY.test(readEnd(log, MAX_READ_BYTES))) return false;
  const commands = round.commands.slice(0, round.commands.indexOf(command) + 1);
  const workspace = round.baseWorkspace.proving(round.workspace.use.proving);
  const results = await runPass(workspace, { ...round, commands, proved: [], landing: undefined });
  return commands.length > 0 && results.every(isGreen);
}

const endingOf = ({ excerpt = '' }: GateResult): string => excerpt.slice(excerpt.lastIndexOf('\n') + 1);

/** What does not start, does not end or cannot be set up without the change either is no fault of the change. */
async function blame(round: Round, result: GateResult): Promise<GateResult> {
  const { config, report } = round.workspace.use;
  const { command, status } = result;
  if (status === 'red' && (await isMemorysFault(round, result))) {
    const blamed: GateResult = { ...result, status: 'unusable', inMemory: true };
    report.ended(blamed);
    return blamed;
  }
  const isSetup = !round.commands.includes(command) && command === config.setup;
  const isSuspect = isSetup ? round.changed && !round.mendsSetup : status !== 'red';
  const onBase = isSuspect && (round.changed ? (await tryOnBase(round, command)).at(-1) : result);
  // A script that the step adds is missing on the base, and may only lack its mode here.
  const isSame =
    onBase && onBase.command === command && onBase.status === status && endingOf(onBase) === endingOf(result);
  const blamed: GateResult = { ...result, status: isSame ? 'unusable' : status === 'timeout' ? 'timeout' : 'red' };
  if (!isSetup) report.ended(blamed);
  return blamed;
}
