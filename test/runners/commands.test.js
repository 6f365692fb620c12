import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { askForReports } from '../../src/runners/read.ts';
import { RUNNERS, runnersIn, selectsTests, withoutFailFast } from '../../src/runners/table.ts';
import { RECORDED } from './cases/all.js';
import { nodeTest } from './cases/node-test.js';
import { newGate, write } from './gate.js';

const STARTING = {
  'node:test': [
    'node --test',
    'c8 -r lcov node --import tsx --test test/*.ts',
    'npx tsx --test',
    'cross-env A=1 node --test',
  ],
  Vitest: ['vitest', 'npx -y vitest@4 run', 'pnpm --filter web exec vitest run', 'npm exec -- vitest', 'yarn vitest'],
  Jest: ['jest --ci', 'node --experimental-vm-modules node_modules/jest/bin/jest.js', 'react-scripts test'],
  pytest: [
    '.venv/bin/pytest',
    'uv run --with rich python -m pytest',
    'poetry run coverage run -m pytest',
    '$(PYTHON) -m pytest',
  ],
  unittest: ['python3 -m unittest discover -s tests', 'python manage.py test'],
  Go: ['cd api && go test -race ./...', '\t@go test $(go list ./... | grep -v gen)', 'go -C api test'],
  Cargo: ['cargo +nightly test --all-features', 'timeout 60 cargo t'],
  Maven: ['./mvnw -B verify', 'mvn clean package', 'mvn test -DskipTests', 'mvn install -DskipTests=false'],
  Gradle: ['./gradlew check', 'gradle :app:testDebugUnitTest', 'gradle build -x lint'],
  '.NET': ['dotnet test -c Release'],
  RSpec: ['bundle exec rspec', 'bin/rspec', 'bundle exec rake spec'],
  PHPUnit: ['vendor/bin/phpunit', 'php -d memory_limit=1G phpunit.phar'],
};

test.each(Object.entries(STARTING).flatMap(([name, commands]) => commands.map((command) => [command, name])))(
  '%s starts %s',
  (command, name) => expect(runnersIn(['npm test', command]).map((runner) => runner.name)).toEqual([name]),
);

test.each([
  'echo pytest',
  'npm install jest',
  'pnpm add vitest',
  'uv add pytest',
  'command -v pytest',
  'node build.js',
  'node build.js --test',
  'vitest list',
  'jest --listTests',
  'pytest --version',
  'pytest --collect-only',
  'go vet ./...',
  'go test -c',
  'go test -bench=. ./...',
  "go test -run '^$' ./...",
  'cargo test --no-run',
  'cargo test -- --list',
  'cargo build --features test',
  'mvn compile',
  'mvn package -DskipTests',
  'mvn -P test compile',
  'gradle assemble',
  'gradle build -x test',
  'gradle ktlintTest',
  'dotnet build',
  'dotnet test --list-tests',
  'rspec --dry-run',
  'phpunit --list-tests',
  '$('.repeat(20),
])('%s runs no tests', (command) => expect(runnersIn([command])).toEqual([]));

test.each([
  ['go test -run TestRefund ./...', 'go test -count 1 -tags db ./...'],
  ['go test ./till', 'go test'],
  ['pytest -k refund', 'python -m pytest -q -n 4 --cov till'],
  ['pytest tests/test_till.py::test_refund', 'pytest tests/'],
  ['python -m unittest tests.test_till', 'python -m unittest discover -s tests'],
  ['cargo test refund', 'cargo test --features db -- --test-threads 1'],
  ['npx jest -t refund', 'npx jest --config jest.unit.js'],
  ['vitest run till.test.ts', 'vitest run --reporter dot'],
  ['node --test --test-name-pattern=refund', 'node --import tsx --test test/*.ts'],
  ['npm test -- -t refund', 'npm test -- --coverage'],
  ['pnpm test till.test.ts', 'npm test -w web'],
  ['mvn test -Dtest=TillTest', 'mvn test -Dtest.port=1'],
  ['gradle test --tests TillTest', 'gradle test'],
  ['dotnet test --filter Refund', 'dotnet test Shop.sln'],
  ['rspec spec/till_spec.rb:4', 'rake spec'],
  ['phpunit --filter Refund', 'phpunit -c phpunit.xml'],
])('%s picks tests, and %s does not', (some, all) => expect([some, all].map(selectsTests)).toEqual([true, false]));

test.each([
  ['cargo test', 'cargo test --no-fail-fast'],
  [
    'A=é cargo +beta test x -- --exact | tail; cargo t',
    'A=é cargo +beta test --no-fail-fast x -- --exact | tail; cargo t --no-fail-fast',
  ],
  ['./gradlew clean test', './gradlew clean test --continue'],
  ...[
    'cargo test --no-fail-fast',
    'cargo test $FLAGS',
    'cargo test --no-run',
    'echo cargo test',
    "sh -c 'cargo test'",
  ].map((same) => [same, same]),
])('%s is run as %s', (command, changed) => expect(withoutFailFast(command)).toBe(changed));

test.for([
  ['./check'],
  ['go build ./...'],
  ["go test ./... | grep -q '^ok'"],
  ['test -z "$(go test ./...)"'],
  ['go test ./... > out; wc -l out'],
  ['make test | grep -c ok', 'go test ./...'],
  ['make', 'go build $(GOFLAGS)', 'go test ./...'],
  ['node --permission --test'],
  ['pytest && pip freeze'],
  ['dotnet test --collect "Code Coverage"'],
])('nothing is asked of %s', (scripts, context) => {
  // Turning Go's cache off changes nothing that a gate reads.
  const { GOFLAGS = '-test.count=1', ...asked } = askForReports(scripts, {}, newGate(scripts, context).folder);
  expect([GOFLAGS, asked]).toEqual(['-test.count=1', {}]);
});

test("asking keeps the user's own values", (context) => {
  const scripts = ["go test -run 'A|B' $(go list ./... | sort) 2>&1 | tee log; node --test; pytest; rspec"];
  const env = { GOFLAGS: '-mod=mod', NODE_OPTIONS: '--no-warnings', PYTHONPATH: 'src', SPEC_OPTS: '--color' };
  const asked = askForReports(scripts, env, newGate(scripts, context).folder);
  for (const [name, value] of Object.entries(env)) expect(asked[name]).toMatch(new RegExp(`^${value}[ :].`));
});

const CASES = { ...RECORDED, 'node:test': nodeTest };

test.for(RUNNERS.filter(({ name }) => !/TAP|JUnit/.test(name)))('git finds the tests of $name', (runner, context) => {
  const { cwd } = newGate([], context);
  const [{ files }] = Object.values(CASES[runner.name.toLowerCase().replace('.', 'dot')]);
  const git = (...args) => execaSync('git', args, { cwd, reject: false });
  const pathspecs = runner.testFiles.map((glob) => `:(glob)${glob}`);
  const search = () => git('grep', '--untracked', '-qE', runner.testMarker, '--', ...pathspecs).exitCode;
  git('init', '-q');
  write(cwd, Object.fromEntries(Object.keys(files).map((path) => [path, 'const latest = /x/.test(it);\n'])));
  expect(search()).toBe(1);
  write(cwd, files);
  writeFileSync(join(cwd, 'TillTests.cs'), '  [Fact]\n');
  expect(search()).toBe(0);
});
