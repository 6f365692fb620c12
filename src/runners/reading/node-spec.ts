// Reads the output of node:test's spec reporter.
import { newRun, type TestRun } from '../report.ts';
import type { Listener } from '../runner.ts';
import { IS_SCRIPT } from './tap-stream.ts';

const RESULT = /^( {0,80})([✔✖▶﹣⚠]) (.*?)( \([\d.]+ms\))?( # .*)?$/;

export function listenToSpec(isExpected: boolean): Listener {
  const runs: TestRun[] = [];
  let [run, began] = [newRun(), false];
  let groups: string[] = [];
  let totals = new Map<string, number>();
  let files = 0;
  let [isRecap, recapped] = [false, false];

  function hearResult([, spaces = '', mark, title = '', time, directive]: RegExpExecArray) {
    const depth = spaces.length / 2;
    const closesGroup = groups[depth] === title;
    groups = groups.slice(0, depth);
    if (!time) {
      if (mark === '▶') groups.push(title);
      return;
    }
    began = true;
    // The output does not tell a suite from a test with subtests. The totals make up for those.
    if (directive || closesGroup || (mark !== '✔' && mark !== '✖')) return;
    const isFile = depth === 0 && IS_SCRIPT.test(title);
    if (isFile && mark === '✔') files++;
    else run[mark === '✔' ? 'passed' : 'failed'].push([...groups, title].join(' > '));
    if (isFile && mark === '✖') run.troubled = true;
  }

  function finish() {
    const total = (name: string) => totals.get(name) ?? 0;
    const counts = { passed: Math.max(0, total('pass') - files), failed: total('fail') + total('cancelled') };
    runs.push({ ...run, finished: true, counts, troubled: run.troubled || total('cancelled') > 0 });
    [run, began, groups, totals, files] = [newRun(), false, [], new Map(), 0];
  }

  return {
    hear(line) {
      if (line === '✖ failing tests:') isRecap = true;
      // Each failure is told again after the summary, under a line that says where it is.
      else if (isRecap && line.startsWith('test at ')) recapped = true;
      else if (line.startsWith('ℹ ')) {
        const [, name = '', count] = /^ℹ (\w+) ([\d.]+)$/.exec(line) ?? [];
        if (/^ℹ (Error|Warning): .*(asynchronous activity|coverage does)/.test(line)) run.troubled = true;
        if (name === 'duration_ms' && totals.has('pass')) finish();
        else totals.set(name, Number(count));
      } else {
        const result = /^ *[✔✖▶﹣⚠] /.test(line) && RESULT.exec(line);
        if (result && !recapped && !(isRecap && result[1])) {
          isRecap = false;
          hearResult(result);
        }
        if (result) recapped = false;
      }
    },
    isRunning: () => began && isExpected,
    // Other tools print ticks and times too.
    end: () => (began && isExpected ? [...runs, run] : runs),
  };
}
