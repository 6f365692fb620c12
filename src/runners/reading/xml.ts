import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { newRun, type TestRun, unreadableRun } from '../report.ts';

const MAX_BYTES = 256 * 1024 * 1024;
const MAX_DEPTH = 200;

type Attributes = Record<string, string | undefined>;

/** Streams a file's elements to the reader, if its root is the wanted one. No entity is expanded or fetched. */
export async function readXml(
  path: string,
  root: RegExp,
  reader: { open(name: string, attributes: Attributes): void; close?(name: string): void },
): Promise<'read' | 'broken' | 'other' | 'no xml'> {
  const { SaxesParser } = await import('saxes');
  const parser = new SaxesParser();
  let [depth, isWanted]: [number, boolean | undefined] = [0, undefined];
  parser.on('opentag', ({ name, attributes }) => {
    isWanted ??= root.test(name);
    if (!isWanted || ++depth > MAX_DEPTH) throw new Error('This is no test report.');
    reader.open(name, attributes);
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    reader.close?.(name);
  });
  try {
    // Reporters copy the colour codes of a test's output, which XML forbids.
    for await (const chunk of createReadStream(path, { encoding: 'utf8', end: MAX_BYTES }))
      parser.write(chunk.replace(/[^\t\n\r -\ufffd]|&#(x1b|27);/gi, ''));
    parser.close();
    return 'read';
  } catch {
    if (isWanted === undefined) return 'no xml';
    return isWanted ? 'broken' : 'other';
  }
}

/** The tests in a JUnit XML file, with `prefix` before each name. Nothing if the file is something else. */
async function readJunit(path: string, prefix = ''): Promise<TestRun[]> {
  const run = newRun();
  const suites: string[] = [];
  let test: { name: string; outcome?: 'passed' | 'failed'; isTodo?: boolean } | undefined;
  let declaredFailures = 0;
  const result = await readXml(path, /^testsuites?$/, {
    open(tag, { name = '', classname, type, failures, errors }) {
      if (tag === 'testsuite') {
        if (suites.length === 0) declaredFailures += (Number(failures) || 0) + (Number(errors) || 0);
        suites.push(name);
      } else if (tag === 'testcase') {
        const owner = classname || suites.at(-1);
        test = { name: prefix + (owner && owner !== name ? `${owner} > ${name}` : name), outcome: 'passed' };
      } else if (tag === 'failure' || tag === 'error') {
        if (test && !test.isTodo) test.outcome = 'failed';
        if (!test || isOutsideTests(test.name)) run.troubled = true;
      } else if (tag === 'skipped' && test?.outcome === 'passed') test = { name: test.name, isTodo: type === 'todo' };
    },
    close(tag) {
      if (tag === 'testsuite') suites.pop();
      if (tag !== 'testcase') return;
      if (test?.outcome) run[test.outcome].push(test.name);
      test = undefined;
    },
  });
  if (result === 'other') return [];
  if (result === 'no xml') return /junit|test|report|result/i.test(basename(path)) ? [unreadableRun()] : [];
  if (result === 'broken') return [{ ...run, partial: true }];
  return [{ ...run, finished: true, troubled: run.troubled || (declaredFailures > 0 && run.failed.length === 0) }];
}

/** How Surefire and Gradle name the failure of a whole class, whose tests then did not run. */
const isOutsideTests = (name: string): boolean =>
  / > (initializationError|classMethod|executionError|failed to execute tests)?$/.test(name);

export async function readAllJunit(paths: string[], prefix = ''): Promise<TestRun[]> {
  const runs: TestRun[] = [];
  for (const path of paths) runs.push(...(await readJunit(path, prefix)));
  return runs;
}
