import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { readTests } from '../../src/runners/read.ts';
import { CUT, NONE, newGate, reportAfter, WHOLE, write } from './gate.js';

const JUNIT = `<?xml version="1.0"?><testsuites><testsuite name="till">
  <testcase classname="Till" name="adds &amp; rounds"><system-out><![CDATA[<failure/>\x1b[0m]]></system-out></testcase>
  <testcase name="refunds"><failure/></testcase><testcase name="later"><skipped/></testcase>
</testsuite></testsuites>`;
const vitestRun = (folder, summary) => [
  ` RUN  v4.0.0 /${folder}`,
  ' Test Files  1 passed (1)',
  `      Tests  ${summary}`,
];

test.for([
  'ok',
  'ok 1\nok 2',
  '1..3',
  '1 failed\nDone',
  '3 passed in 2s',
  'PASS schema.json',
  'running 3 tests',
  '✔ Compiled (12ms)',
  'OK\nFAILED (errors=1)',
  '...\nTests: 3 total',
  '[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS',
  'PHPUnit 9.6.7 by Sebastian Bergmann and contributors.',
])('an unknown script that prints %j is no runner', async (log, context) =>
  expect(await reportAfter({ log }, context)).toBeUndefined(),
);

test.for([
  ['1..3\r\nok 1 adds\r\nnot ok 2 - rounds\r\nok 3 later # skip', { ...WHOLE, passed: ['adds'], failed: ['rounds'] }],
  ['ok 1 a\n1..1\nok 1 a\n1..1', { ...WHOLE, passed: ['a', 'a (2)'] }],
  ['TAP version 14\n    ok 1 - a\n    1..1\nok 1 - till\n1..1', { ...WHOLE, passed: ['till > a', 'till'] }],
  ['1..1\nnot ok 1 a # TODO', NONE],
  ['1..0 # SKIP no printer', NONE],
  ['ok 7 a\n1..7', { finished: true, ran: 1, allNamed: false }],
  ['1..2\nok 1', CUT],
  ['TAP version 13\nok 1', CUT],
  ['1..2\nnot ok 1\nBail out!', CUT],
])('TAP: %j', async ([log, report], context) =>
  expect(await reportAfter({ log }, context)).toMatchObject({ runners: ['TAP'], ...report }),
);

test.for([
  ['./check', 'test-results/unit.xml'],
  ['./check --report=out/a.xml && cat out/a.xml', 'out/a.xml'],
])('%s may leave its report in %s', async ([command, path], context) =>
  expect(await reportAfter({ command, files: { [path]: JUNIT } }, context)).toEqual({
    ...WHOLE,
    runners: ['JUnit XML'],
    ran: 2,
    passed: ['Till > adds & rounds'],
    failed: ['till > refunds'],
  }),
);

test('a TAP file is read', async (context) =>
  expect(await reportAfter({ command: './check > a.tap', files: { 'a.tap': '1..1\nok 1 a' } }, context)).toMatchObject({
    ...WHOLE,
    passed: ['a'],
  }));

test('old reports, other XML and pipes are left alone', async (context) => {
  const gate = newGate(['./check pom.xml'], context);
  write(gate.cwd, { 'junit.xml': JUNIT, 'pom.xml': '<project>', 'reports/coverage.xml': '<coverage/>' });
  utimesSync(join(gate.cwd, 'junit.xml'), 1, 1);
  execaSync('mkfifo', [join(gate.cwd, 'report.xml')]);
  expect(await readTests(gate)).toBeUndefined();
});

test.for([
  ['empty', ''],
  ['cut', JUNIT.slice(0, 200)],
  ['too deep', '<testsuite>'.repeat(100_000)],
  ['full of entities', '<!DOCTYPE t [<!ENTITY a "&a;&a;">]><testsuite><testcase name="&a;"/></testsuite>'],
])('a report that is %s did not finish', async ([, xml], context) =>
  expect(await reportAfter({ files: { 'junit.xml': xml } }, context)).toMatchObject(CUT),
);

test('packages that are tested at once are read apart', async (context) => {
  const [web, api] = [vitestRun('web', '2 passed (2)'), vitestRun('api', '3 passed (3)')];
  const lines = web.flatMap((line, at) => [`apps/web test: ${line}`, `api:test: ${api[at]}`]);
  const log = ['apps/web test$ vitest', 'api:test: cache miss, executing 1f', ...lines].join('\n');
  expect(await reportAfter({ log }, context)).toMatchObject({ runners: ['Vitest'], ran: 5, finished: true });
});

test('runners add up, and one that does not end spoils the whole', async (context) => {
  const log = [...vitestRun('web', '2 passed (2)'), '=== RUN   TestA', '--- PASS: TestA (0.00s)', '=== RUN   TestB'];
  expect(await reportAfter({ log: log.join('\n') }, context)).toMatchObject({
    runners: ['Vitest', 'Go'],
    ran: 3,
    ...CUT,
  });
});

test('what a test prints of another runner is not counted', async (context) => {
  const log = ['=== RUN   TestA', '1..1', 'not ok 1', '--- PASS: TestA (0.00s)', 'PASS', 'ok  \ttill\t0.1s'].join('\n');
  expect(await reportAfter({ command: 'go test -v', log }, context)).toMatchObject({
    ...WHOLE,
    runners: ['Go'],
    ran: 1,
  });
});

test('a huge log with long lines is read to its end', async (context) => {
  const gate = newGate([], context);
  const noise = [' ', '=', '1 passed, ', 'ok 1 #', '✔ (', '\x1b[', '\0']
    .map((text) => `${text.repeat(9000)}x\n`)
    .join('');
  const points = Array.from({ length: 150_000 }, (_, at) => `ok ${at + 1} a\n`).join('');
  writeFileSync(gate.log, `${noise}TAP version 13\n${points}1..150000`);
  expect((await readTests(gate)).ran).toBeGreaterThanOrEqual(150_000);
});

test('output that a pipe may have cut proves nothing against the gate', async (context) => {
  const log = '\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n\n';
  expect(await reportAfter({ command: 'cargo test | tail -n 3', log }, context)).toBeUndefined();
  expect(await reportAfter({ command: 'cargo test | tail', log }, context)).toMatchObject(NONE);
  expect(await reportAfter({ command: 'jest 2>&1 | grep PASS', log: 'PASS a.test.js' }, context)).toBeUndefined();
});
