// The log of a command in a lane: where it is, and what it shows of a failure.

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { union } from '../base/data.ts';
import { LineTail, readEnd } from '../base/files/evidence-files.ts';
import type { Project } from '../base/project.ts';
import { clip, listOf, oneLine, plainText } from '../base/text.ts';
import { isEmpty, mergeAccess } from '../config/access.ts';
import { type LaneEnvironment, withheld } from '../exec/environment.ts';
import { escapeName } from '../lanes/refs/refs.ts';
import { deniedPaths } from '../sandbox/denied.ts';
import { refusedIn } from '../sandbox/network/refusals.ts';
import type { Policy } from '../sandbox/policy.ts';

export const gateLogsDir = (project: Project, step: string): string =>
  join(project.evidenceDir, 'gates', escapeName(step));

export const uniqueName = (): string => `${Date.now().toString(36)}${randomUUID().slice(0, 3)}`;

// How test runners, compilers and linters mark a failure; then words that often do.
const SURE =
  /^\s*(not ok\b|[✖✗✘×✕●] |FAIL(ED|URE)?\b|--- FAIL|ERROR\b|E {3}|\d+\) \S|\d+:\d+ +error |Traceback|panic:|\w*(Error|Exception)\b[^:]{0,40}:|error(\[\w+\])?:)|AssertionError|panicked at|:\d+(:\d+)?:? (- )?error\b|\): error |\.\.\. (FAILED|FAIL|ERROR)$/;
const LIKELY = /\b(fail(s|ed|ing|ure)?|error|expected|assert\w*|cannot|not found)\b/i;
const PASSED =
  /^\s*(ok\b|[✓✔√] |PASS\b|--- PASS|# Subtest|=== RUN)|\bPASSED\b|\.\.\. ok$|\b0 (failed|errors?)\b|fail 0/;
const NOISE = /^\s*(at )?.*\(?node:(internal|async_hooks)|^\s*(duration_ms:|---$|\.\.\.$)/;

const LINES_AFTER = 12;
const LAST_LINES = 6;
const MAX_CHARACTERS = 2000;
const MAX_LINE = 200;

/** The runner's own failing lines, from anywhere in a log, and its last few. */
export function failingLines(log: string, lanePath: string): string {
  const [sure, likely] = [new Passages(SURE, LINES_AFTER), new Passages(LIKELY, 2)];
  const last: [number, string][] = [];
  let number = 0;
  for (const raw of new LineTail(log, 0, 4 * MAX_LINE).all()) {
    const line = clip(plainText(raw).replaceAll(`${lanePath}/`, '').trimEnd(), MAX_LINE);
    if (!line || NOISE.test(line)) continue;
    number += 1;
    for (const passages of [sure, likely]) passages.see(number, line, last.at(-1));
    if (last.push([number, line]) > LAST_LINES) last.shift();
  }
  const kept = [...new Map([...(sure.lines.length > 0 ? sure : likely).lines, ...last])].sort(([a], [b]) => a - b);
  return kept.map(([at, line], index) => (at - (kept[index - 1]?.[0] ?? 0) > 1 ? `…\n${line}` : line)).join('\n');
}

/** The lines that match, each with the line before (often its file or its assertion) and what follows it up to the next passing test. */
class Passages {
  readonly lines: [number, string][] = [];
  readonly #seen = new Set<string>();
  #characters = 0;
  #following = 0;

  constructor(
    readonly start: RegExp,
    readonly linesAfter: number,
  ) {}

  see(number: number, line: string, previous?: [number, string]): void {
    if (this.#characters > MAX_CHARACTERS) return;
    if (PASSED.test(line)) this.#following = 0;
    else if (this.start.test(line)) this.#begin(line, previous);
    if (this.#following <= 0) return;
    this.#following -= 1;
    this.#keep(number, line);
  }

  /** A message that is logged a thousand times must not crowd out the one that matters. */
  #begin(line: string, previous?: [number, string]): void {
    const shape = line.replace(/\d+/g, '#');
    if (this.#seen.has(shape)) return;
    this.#seen.add(shape);
    if (previous && this.#following === 0 && !PASSED.test(previous[1])) this.#keep(...previous);
    this.#following = this.linesAfter + 1;
  }

  #keep(number: number, line: string): void {
    this.#characters += line.length;
    this.lines.push([number, line]);
  }
}

// Telling what a command was denied, as far as can be told.

const MAX_READ_BYTES = 256 * 1024;
const MAX_HOSTS = 10;
const REFUSED = /refused|failed to connect|could not connect/i;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1)(?:"[^,]*,)?(?::| port |', )(\d{2,5})\b/;

const hostsIn = (refusedLog: string) => union(refusedIn(refusedLog).map((host) => host.replace(/:(80|443)$/, '')));

/** Loopback does not go through the proxy, so only the client can say that it tried. */
function portsIn(output: string, allowed: string[]): string[] {
  const refusals = output.split('\n').filter((line) => line.length < 2000 && REFUSED.test(line));
  const ports = refusals.flatMap((line) => LOOPBACK_PORT.exec(line)?.[1] ?? []);
  return ports.map((port) => `localhost:${port}`).filter((host) => !allowed.includes(host));
}

export function tellRefused(refusedLog: string): string | undefined {
  const hosts = hostsIn(refusedLog);
  return hosts.length > 0
    ? `The sandbox refused ${oneLine(listOf(hosts, MAX_HOSTS), 500)}, which sandbox.network does not name.`
    : undefined;
}

/** For a command that has failed. */
export function deniedTo(command: string, log: string, { secrets }: LaneEnvironment, policy?: Policy) {
  const output = readEnd(log, MAX_READ_BYTES);
  const words = new Set(`${command} ${output}`.match(/\w+/g));
  const env = withheld(secrets).filter((name) => words.has(name));
  const hosts = policy?.network
    ? [...hostsIn(policy.network.refusedLog), ...portsIn(output, policy.network.hosts)]
    : [];
  const paths = policy && deniedPaths(policy, output, command);
  const denied = mergeAccess(paths, { env, network: hosts.slice(0, MAX_HOSTS) });
  return isEmpty(denied) ? undefined : denied;
}
