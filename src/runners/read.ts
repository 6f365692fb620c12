import { realpathSync } from 'node:fs';
import { setImmediate as pause } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { orUndefined } from '../base/errors.ts';
import { LineTail } from '../base/files/evidence-files.ts';
import type { Env } from '../exec/environment.ts';
import { placedIn, startedIn } from './commands.ts';
import {
  explainsFailures,
  namesAll,
  ranIn,
  type TestReport,
  type TestRun,
  toReport,
  totalFailures,
  totalRan,
  unreadableRun,
} from './report.ts';
import { junit } from './rows/junit.ts';
import { tap } from './rows/tap.ts';
import { type Gate, type Listener, mentions, type Runner, type Watched } from './runner.ts';
import { commandsStarting, RUNNERS, runnersIn } from './table.ts';

/**
 * Variables to add to a gate's environment, so that its runners report more. `scripts` are the gate's command and the
 * scripts that it reaches. `folder` is empty, private and outside the code.
 */
export function askForReports(scripts: string[], env: Env, folder: string): Record<string, string> {
  const asked = runnersIn(scripts).map((runner) =>
    runner.ask?.({ scripts, env, folder, outputIsRead: outputTakers(scripts, runner).length > 0 }),
  );
  return Object.assign({}, ...asked);
}

/** What the tests of a gate that has ended did. Nothing if no runner showed itself. */
export async function readTests(gate: Gate): Promise<TestReport | undefined> {
  const started = startedIn(gate.scripts);
  const rows = RUNNERS.map((runner): [Runner, Watched] => {
    const commands = commandsStarting(runner, started).map(({ args }) => args);
    return [runner, { ...gate, commands, shown: commands.length > 0 ? partShown(gate, runner) : 'all' }];
  });
  const heard = await listenToLog(gate, rows);
  const seen = new Map<Runner, TestRun[]>();
  for (const [runner, watched] of rows) {
    const runs = await collectRuns(runner, watched, trusted(heard.get(runner) ?? [], watched), seen.size > 0);
    if (runs.length > 0) seen.set(runner, runs);
  }
  if (seen.size === 0) return undefined;
  const runs = withoutCopies(seen);
  const names = [...seen.keys()].map(({ name }) => name);
  return toReport(names, runs, folderSpellings(gate.cwd));
}

/** Output that a pipe has cut shows neither that no test ran nor, unless its end is there, that the runner broke off. */
function trusted(heard: TestRun[], { shown }: Watched): TestRun[] {
  if (shown === 'all') return heard;
  if (shown === 'some' && heard.some((run) => !run.finished)) return [];
  return heard.every((run) => run.partial && run.finished && ranIn(run) === 0) ? [] : heard;
}

async function collectRuns(runner: Runner, gate: Watched, heard: TestRun[], othersRan: boolean): Promise<TestRun[]> {
  // A TAP file beside a known runner is a copy of what that said.
  if (!runner.collect || (runner === tap && othersRan)) return heard;
  try {
    return await runner.collect(gate, heard);
  } catch {
    return [...heard, unreadableRun()];
  }
}

/** A JUnit file beside another runner is taken to tell the same tests again, perhaps with more of their names. */
function withoutCopies(seen: Map<Runner, TestRun[]>): TestRun[] {
  const filed = seen.get(junit) ?? [];
  if (seen.size === 1 || filed.length === 0) return [...seen.values()].flat();
  seen.delete(junit);
  const runs = [...seen.values()].flat();
  if (totalFailures(filed) > totalFailures(runs)) return runs.map((run) => ({ ...run, troubled: true }));
  const agree = [totalRan, totalFailures].every((total) => total(filed) === total(runs));
  return agree && !runs.every(namesAll) && [...runs, ...filed].every(explainsFailures) ? filed : runs;
}

/** Runners print the real path of a folder that is reached through a link. */
function folderSpellings(cwd: string): string[] {
  const real = orUndefined(() => realpathSync(cwd)) ?? cwd;
  return [...new Set([real, cwd])].sort((a, b) => b.length - a.length);
}

/** Programs and files that may start a runner in one of the other scripts. */
const STARTS_SCRIPTS = /^(make|just|task|npm|pnpm|yarn|(ba|da|z)?sh)$|\.sh$/;
const TAIL = /^tail(?: (?:-n ?|-|--lines=)(\d+))?$/;
const TAIL_LINES = 10;

/** The pipes, redirections and substitutions that may take the runner's output. */
function outputTakers(scripts: string[], runner: Runner): string[] {
  const leadsThere = (text: string) =>
    (scripts.length > 1 && text.startsWith('./')) ||
    startedIn([text]).some(({ program, args }) => runner.starts(program, args) || STARTS_SCRIPTS.test(program));
  return scripts.flatMap(placedIn).flatMap(({ text, takers }) => (takers.length > 0 && leadsThere(text) ? takers : []));
}

function partShown(gate: Gate, runner: Runner): 'all' | 'end' | 'some' {
  const tails = outputTakers(gate.scripts, runner).map((taker) => TAIL.exec(taker));
  if (tails.length === 0) return 'all';
  if (tails.includes(null)) return 'some';
  // A log that is shorter than what `tail` keeps has lost nothing.
  let room = Math.min(...tails.map((tail) => Number(tail?.[1] ?? TAIL_LINES)));
  for (const _ of linesOf(gate)) if (--room <= 0) return 'end';
  return 'all';
}

// Hands each line of a gate's output to the runners' listeners.

const MAX_LINE_BYTES = 4096;
const LINES_BETWEEN_PAUSES = 5000;
const MAX_STREAMS = 1000;
/** How pnpm and Turborepo announce a package's script. Each line of it then begins with the same words. */
const ANNOUNCED = /^(\S+ [\w:-]+)\$ |^([^\s:]+:[\w:-]+): cache (?:miss|hit|bypass)/;

export const partMark = (part: number, edge: 'begins' | 'ends'): string => `[pitwall: command ${part} ${edge}]`;
const PART_MARK = /\[pitwall: command (\d+) (begins|ends)\]$/;

function* linesOf({ log, part }: Gate): Generator<string> {
  let isWanted = !part;
  for (const line of new LineTail(log, 0, MAX_LINE_BYTES).all()) {
    const mark = PART_MARK.exec(line);
    if (isWanted && mark?.index !== 0) yield line.slice(0, mark?.index);
    if (mark && Number(mark[1]) === part) isWanted = mark[2] === 'begins';
  }
}

type Audience = { runner: Runner; expected: boolean; listener: Listener }[];

async function listenToLog(gate: Gate, rows: [Runner, Watched][]): Promise<Map<Runner, TestRun[]>> {
  const newStream = (): Audience =>
    rows.flatMap(([runner, watched]) =>
      runner.listen ? { runner, expected: watched.commands.length > 0, listener: runner.listen(watched) } : [],
    );
  // Packages that are tested at once take turns in the output, so each has listeners of its own.
  const main = newStream();
  const streams = new Map<string, Audience>();
  const isConcurrent = mentions(gate.scripts, /\bconcurrently\b/);
  let [count, previous] = [0, ''];
  for (const raw of linesOf(gate)) {
    if (++count % LINES_BETWEEN_PAUSES === 0) await pause();
    if (raw === '' && previous === '') continue;
    previous = raw;
    const line = asShown(raw);
    const announced = ANNOUNCED.exec(line);
    const label = isConcurrent ? /^\[[^\]]{1,80}\]/.exec(line)?.[0] : undefined;
    const added = announced ? `${announced[1] ?? announced[2]}:` : label;
    if (added && !streams.has(added) && streams.size < MAX_STREAMS) streams.set(added, newStream());
    const prefix = label ?? (streams.size > 0 ? line.slice(0, `${line} `.indexOf(': ') + 1) : '');
    const own = streams.get(prefix);
    tell(own ?? main, own ? line.slice(prefix.length + 1) : line);
  }
  const heard = new Map<Runner, TestRun[]>();
  for (const stream of [main, ...[...streams.keys()].sort().map((prefix) => streams.get(prefix) ?? [])])
    for (const { runner, listener } of stream) heard.set(runner, (heard.get(runner) ?? []).concat(listener.end()));
  return heard;
}

/** While a runner is at work, the output of one that the scripts do not start is taken to come from its tests. */
function tell(stream: Audience, line: string): void {
  const isTaken = stream.some(({ listener }) => listener.isRunning());
  for (const { listener, expected } of stream) if (!isTaken || expected || listener.isRunning()) listener.hear(line);
}

/** Without colours, and without the progress that a carriage return writes over. */
function asShown(raw: string): string {
  const line = (raw.includes('\x1b') ? stripVTControlCharacters(raw) : raw).trimEnd();
  return line.slice(line.lastIndexOf('\r') + 1);
}
