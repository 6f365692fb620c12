// Reads TAP: plain, with subtests, and as node:test writes it.
import { newRun, type TestRun } from '../report.ts';
import type { Listener } from '../runner.ts';

interface TapRun extends TestRun {
  /** It has the marks of node:test. */
  isNode?: boolean;
}

interface Point {
  indent: number;
  name: string;
  outcome?: 'passed' | 'failed';
}

const POINT = /^( *)(not )?ok(?: +(\d+)| |$)(.*)/;
const MAX_INDENT = 80;
/** node:test reports a file by its path when it has no test, or fails outside one. */
export const IS_SCRIPT = /^(\/.*|\S+)\.[cm]?[jt]sx?$/;

export function listenToTap(): Omit<Listener, 'end'> & { end(): TapRun[] } {
  const runs: TapRun[] = [];
  let stream = new TapStream();
  const next = () => {
    if (stream.isTap()) runs.push(stream.run());
    stream = new TapStream();
  };
  return {
    hear(line) {
      if (stream.endsBefore(line)) next();
      stream.hear(line);
    },
    isRunning: () => stream.isRunning(),
    end() {
      next();
      return runs;
    },
  };
}

class TapStream {
  #run: TapRun = newRun();
  #points: Point[] = [];
  #hasVersion = false;
  #plan?: { count: number; skipsAll: boolean };
  #count = 0;
  #yamlEnd?: string;
  /** The last point, with those that it contains. */
  #last?: { point: Point; isGroup: boolean };
  /** Vitest opens a group with `ok 1 - name {`, before its tests. */
  #groups: Point[] = [];

  isTap = () => this.#hasVersion || (this.#plan !== undefined && (this.#count > 0 || this.#plan.skipsAll));

  isRunning = () => this.isTap() && !this.#isComplete();

  #isComplete = () => this.#count === this.#plan?.count && this.#groups.length === 0;

  endsBefore(line: string): boolean {
    if (/^TAP version \d+$/.test(line)) return true;
    return this.#plan !== undefined && (/^1\.\.\d/.test(line) || (this.#isComplete() && /^(not )?ok +1\b/.test(line)));
  }

  hear(line: string): void {
    if (this.#yamlEnd && !/^((not )?ok \d|1\.\.\d)/.test(line)) {
      this.#hearYaml(line);
      return;
    }
    this.#yamlEnd = undefined;
    const point = POINT.exec(line);
    const plan = /^1\.\.(\d+)( *#.*)?$/.exec(line);
    // Before a stream has shown itself, an `ok` without a number may be any script's.
    if (point && (point[3] || this.#hasVersion || this.#plan)) this.#hearPoint(point);
    else if (plan) this.#plan = { count: Number(plan[1]), skipsAll: plan[1] === '0' && plan[2] !== undefined };
    else if (/^TAP version \d+$/.test(line)) this.#hasVersion = true;
    else if (this.#last && /^ +---$/.test(line)) this.#yamlEnd = line.replace('---', '...');
    else if (this.#groups.length > 0 && /^ *}$/.test(line)) this.#groups.pop();
    else if (/^Bail out!|^# (Error|Warning): .*(asynchronous activity|coverage does)/.test(line))
      this.#run.troubled = true;
    else if (/^# (duration_ms \d|suites \d)/.test(line)) this.#run.isNode = true;
  }

  #hearPoint([, spaces = '', not, number, rest = '']: RegExpExecArray): void {
    const indent = spaces.length;
    if (indent > MAX_INDENT || (indent === 0 && this.#isComplete())) return;
    // `tail` may have cut off the beginning.
    if (indent === 0 && this.#count === 0 && !this.#hasVersion && !this.#plan && Number(number) > 1) {
      this.#count = Number(number) - 1;
      Object.assign(this.#run, { partial: true, troubled: true });
    }
    if (indent === 0) this.#count++;
    const [text = '', directive = ''] = rest.split(/ # *(?=skip|todo|time=)/i);
    const title = text.replace(/^ *(- )?| \{$/g, '').replace(/\\([#\\])/g, '$1') || `test ${this.#count}`;
    const point: Point = { indent, name: [...this.#groups.map(({ name }) => name), title].join(' > ') };
    if (!/^(skip|todo)/i.test(directive)) point.outcome = not ? 'failed' : 'passed';
    if (rest.endsWith(' {') && this.#groups.length < MAX_INDENT) {
      this.#groups.push({ indent, name: title });
      return;
    }
    let isGroup = false;
    for (let at = this.#points.length - 1; this.#groups.length === 0; at--) {
      const inner = this.#points[at];
      if (!inner || inner.indent <= indent) break;
      Object.assign(inner, { indent: indent + 0.5, name: `${title} > ${inner.name}` });
      isGroup = true;
    }
    if (this.#groups.length > 0) point.indent = 0;
    this.#points.push(point);
    this.#last = { point, isGroup };
  }

  #hearYaml(line: string): void {
    if (line === this.#yamlEnd) this.#yamlEnd = undefined;
    const point = this.#last?.point;
    const field = line.slice((this.#yamlEnd?.length ?? 3) - 3);
    if (!point) return;
    if (field.startsWith('duration_ms: ')) this.#run.isNode = true;
    else if (field === "type: 'suite'") this.#suites.add(point);
    else if (field === "failureType: 'subtestsFailed'" && this.#suites.has(point)) point.outcome = undefined;
    else if (/^failureType: '(cancelledByParent|hookFailed)'/.test(field)) this.#run.troubled = true;
    if (this.#run.isNode && !this.#last?.isGroup && point.indent === 0 && IS_SCRIPT.test(point.name))
      this.#suites.add(point);
  }

  /** Points that stand for a suite or a file, and count only if that itself fails. */
  #suites = new Set<Point>();

  run(): TapRun {
    const run = { ...this.#run, finished: this.#isComplete() };
    for (const point of this.#points) {
      if (!point.outcome || (this.#suites.has(point) && point.outcome === 'passed')) continue;
      if (this.#suites.has(point)) run.troubled = true;
      run[point.outcome].push(point.name);
    }
    return run;
  }
}
