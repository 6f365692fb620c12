import { dirname, resolve } from 'node:path';
import { filesIn, isFresh, pathsNamed } from '../reading/files.ts';
import { readAllJunit } from '../reading/xml.ts';
import type { Runner } from '../runner.ts';

const USUAL_FILES = ['junit.xml', 'junit-report.xml', 'report.xml', 'results.xml', 'test-results.xml', 'rspec.xml'];
const USUAL_FOLDERS = [
  'test-results',
  'test-reports',
  'reports',
  'reports/junit',
  'build/logs',
  'build/test-results/test',
  'target/surefire-reports',
  'target/test-reports',
  'target/nextest/ci',
  'target/nextest/default',
];

export const junit: Runner = {
  name: 'JUnit XML',
  testFiles: [],
  testMarker: '<testcase',
  starts: () => false,
  selects: () => false,

  collect(gate) {
    const at = (path: string) => resolve(gate.cwd, path);
    const named = pathsNamed(gate.scripts, /\.xml$/);
    // A name such as `out/[hash].xml` stands for the files of its folder.
    const folders = [...USUAL_FOLDERS, ...named.filter((path) => /[*[$]/.test(path)).map(dirname)];
    const inFolders = folders.flatMap((folder) => filesIn(at(folder), /\.xml$/));
    const paths = [...[...named, ...USUAL_FILES].map(at), ...inFolders];
    return readAllJunit([...new Set(paths)].filter((path) => isFresh(path, gate)));
  },
};
