// Hands each line of a gate's output to the runners' listeners.
import { setImmediate as pause } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { LineTail } from '../../base/files/evidence-files.ts';
import { mentions } from '../arguments.ts';
import type { TestRun } from '../report.ts';
import type { Gate, Listener, Runner, Watched } from '../runner.ts';

const MAX_LINE_BYTES = 4096;
const LINES_BETWEEN_PAUSES = 5000;
const MAX_STREAMS = 1000;
/** How pnpm and Turborepo announce a package's script. Each line of it then begins with the same words. */
const ANNOUNCED = /^(\S+ [\w:-]+)\$ |^([^\s:]+:[\w:-]+): cache (?:miss|hit|bypass)/;

type Audience = { runner: Runner; expected: boolean; listener: Listener }[];

export async function listenToLog(gate: Gate, rows: [Runner, Watched][]): Promise<Map<Runner, TestRun[]>> {
  const newStream = (): Audience =>
    rows.flatMap(([runner, watched]) =>
      runner.listen ? { runner, expected: watched.commands.length > 0, listener: runner.listen(watched) } : [],
    );
  // Packages that are tested at once take turns in the output, so each has listeners of its own.
  const main = newStream();
  const streams = new Map<string, Audience>();
  const isConcurrent = mentions(gate.scripts, /\bconcurrently\b/);
  let [count, previous] = [0, ''];
  for (const raw of new LineTail(gate.log, 0, MAX_LINE_BYTES).all()) {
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
