import { resolve } from 'node:path';
import { LineTail } from '../../base/files/evidence-files.ts';
import { isFresh, pathsNamed } from '../reading/files.ts';
import { listenToTap } from '../reading/tap-stream.ts';
import { type TestRun, unreadableRun } from '../report.ts';
import type { Runner } from '../runner.ts';

const USUAL_FILES = ['results.tap', 'test-results.tap', 'report.tap'];
const MAX_BYTES = 64 * 1024 * 1024;

export const tap: Runner = {
  name: 'TAP',
  testFiles: ['**/*.bats', '**/t/**/*.t'],
  testMarker: '^[[:space:]]*@test[[:space:]]|Test2?::',
  starts: () => false,
  selects: () => false,

  listen() {
    const listener = listenToTap();
    return { ...listener, end: () => listener.end().filter((run) => !run.isNode) };
  },

  collect(gate, heard) {
    if (heard.length > 0) return heard;
    const paths = [...pathsNamed(gate.scripts, /\.tap$/), ...USUAL_FILES].map((path) => resolve(gate.cwd, path));
    return [...new Set(paths)].filter((path) => isFresh(path, gate)).flatMap(readTap);
  },
};

function readTap(path: string): TestRun[] {
  const [tail, listener] = [new LineTail(path, 0, 4096), listenToTap()];
  for (const line of tail.read(MAX_BYTES)) listener.hear(line.trimEnd());
  listener.hear(tail.rest());
  const runs = listener.end();
  return runs.length > 0 && tail.offset < MAX_BYTES ? runs : [unreadableRun()];
}
