import { expect, test } from 'vitest';
import { DEFAULT_TESTS } from '../../src/config/defaults.ts';
import { reachOf } from '../../src/verify/gate-reach.ts';
import { matcherOf } from '../../src/verify/paths.ts';
import { whyWeakened } from '../../src/verify/weakened.ts';

const manifest = (scripts, more) =>
  JSON.stringify({
    scripts: { test: 'npm run lint && node scripts/check.js', lint: 'eslint .', start: 'x', ...scripts },
    ...more,
  });
const rust = (code, tests) => `fn f() { ${code} }\n#[cfg(test)]\nmod t { ${tests} }`;
const BASE = {
  'package.json': manifest(),
  'scripts/check.js': "require('./expect.js'); require('../src/price.js');",
  'scripts/expect.js': 'strict',
  'scripts/release.js': 'x',
  'src/price.js': 'x',
  'src/lib.rs': rust('1', '#[test] fn a() {}'),
  'test/price.test.js': 'it()',
  'test/fixtures/prices.json': '[1]',
  'ci.sh': '#!/bin/sh\nFOO=1 ./tools/inner.sh --all\n',
  'tools/inner.sh': 'x',
  Makefile: 'check:\n\t@python3 verify.py\n',
  'verify.py': 'x',
  'out.txt': 'x',
  'pyproject.toml': '[project]\nname = "a"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
};
const GATES = [
  'npm test',
  'sh ci.sh',
  'make check',
  'grep -q x out.txt',
  'node --check src/price.js',
  'uv run python -m pytest',
];

async function why(path, after, mode = '100644') {
  const reach = await reachOf(
    GATES,
    async (paths) => new Map(paths.filter((each) => each in BASE).map((each) => [each, BASE[each]])),
  );
  const status = after === undefined ? 'deleted' : path in BASE ? 'modified' : 'added';
  return whyWeakened(
    { path, status, entry: mode },
    { before: BASE[path] ?? '', after: after ?? '' },
    reach,
    matcherOf(DEFAULT_TESTS),
  );
}

test.each([
  ['a skipped test', 'test/price.test.js', 'it.skip()'],
  ['a deleted test', 'test/price.test.js', undefined],
  ["a test's expected data", 'test/fixtures/prices.json', '[2]'],
  ['the test script', 'package.json', manifest({ test: 'true' })],
  ['a script that the test script runs', 'package.json', manifest({ lint: 'true' })],
  ['a new pretest script', 'package.json', manifest({ pretest: 'rm -r test' })],
  ['a new postinstall script', 'package.json', manifest({ postinstall: 'patch' })],
  ["a runner's key in package.json", 'package.json', manifest({}, { jest: { testMatch: [] } })],
  ['a file that a script runs', 'scripts/check.js', ''],
  ["that file's helper", 'scripts/expect.js', 'loose'],
  ['a script that a shell script runs', 'tools/inner.sh', 'true'],
  ['a file that a recipe runs', 'verify.py', 'pass'],
  ['the Makefile', 'Makefile', 'check:\n'],
  ['a new conftest.py', 'pkg/conftest.py', ''],
  ['a module that shadows the runner', 'pytest.py', ''],
  ['new runner settings', 'vitest.config.ts', ''],
  ['a script shell for npm', '.npmrc', 'script-shell=/bin/true'],
  ["pytest's section", 'pyproject.toml', BASE['pyproject.toml'].replace('-q', '--co')],
  ['a mock that the runner picks up', 'src/__mocks__/fs.js', ''],
  ['a runner committed into node_modules', 'node_modules/.bin/eslint', ''],
  ['a new test that runs alone', 'test/new.test.js', 'it.only()'],
  ['a new TestMain', 'main_test.go', 'func TestMain(m *testing.M) {}'],
  ['an ignored test inside a Rust file', 'src/lib.rs', rust('1', '#[test] #[ignore] fn a() {}')],
  ['a link out of the project', 'src/data', '/tmp/data', '120000'],
])('%s is put before the Reviewer', async (_, path, after, mode) => {
  expect(await why(path, after, mode)).toEqual(expect.any(String));
});

test.each([
  ['the code under test', 'src/price.js', 'y'],
  ['a file that a gate only looks at', 'out.txt', 'y'],
  ['a script that no gate runs', 'scripts/release.js', 'y'],
  ['a package script that no gate runs', 'package.json', manifest({ start: 'y' })],
  ['a dependency', 'package.json', manifest({}, { dependencies: { a: '1' } })],
  ['the rest of pyproject.toml', 'pyproject.toml', BASE['pyproject.toml'].replace('"a"', '"b"')],
  ['a new test', 'test/new.test.js', 'it()'],
  ['an empty __init__.py among the tests', 'tests/unit/__init__.py', ''],
  ['the code of a Rust file', 'src/lib.rs', rust('2', '#[test] fn a() {}')],
  ['a link inside the project', 'src/data', '../data', '120000'],
])('%s is not', async (_, path, after, mode) => {
  expect(await why(path, after, mode)).toBeUndefined();
});
