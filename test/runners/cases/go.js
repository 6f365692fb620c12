import { CUT, NONE, WHOLE } from '../gate.js';

const tests = (body, imports = '') => `package a\nimport ("testing"; ${imports})\n${body}\n`;
const only = (...parts) => ({ 'go.mod': 'module till\ngo 1.20\n', 'a/a_test.go': tests(...parts) });
const passing = only('func TestAdds(t *testing.T) { print("no line feed") }');
const mixed = {
  ...passing,
  'b/a_test.go': tests(`func TestAdds(t *testing.T) { t.Log("\\n--- FAIL: TestInner (0.00s)") }
    func TestLater(t *testing.T) { t.Skip() }
    func TestTax(t *testing.T) { t.Run("rounds up", func(t *testing.T) { t.Parallel(); t.Fail() }) }`),
  'c/c.go': 'package c\n',
};
const command = 'go test ./...';
const named = {
  ...WHOLE,
  runners: ['Go'],
  ran: 4,
  passed: ['till/a > TestAdds', 'till/b > TestAdds'],
  failed: ['till/b > TestTax', 'till/b > TestTax/rounds_up'],
};

export const go = {
  'names each test by its package': { files: mixed, command, report: named },
  JSON: { files: mixed, command: 'go test -json ./...', report: named },
  unasked: { files: mixed, command, asks: false, report: { ...named, ran: 3, passed: [], allNamed: false } },
  'cached, among other commands': {
    files: passing,
    command: `go vet ./... && go build ./... && ${command} && ${command}`,
    report: { ...WHOLE, passed: ['till/a > TestAdds', 'till/a > TestAdds (2)'] },
    exit: 0,
  },
  'with flags saved by go env': {
    files: only('func TestShort(t *testing.T) { if !testing.Short() { t.Fail() } }'),
    env: { GOENV: `${import.meta.dirname}/go.env` },
    command,
    report: { ...WHOLE, passed: ['till/a > TestShort'] },
  },
  'a gate that reads the output': { files: passing, command: `${command} | grep -c . | grep -qx 1`, exit: 0 },
  'a filter that matches nothing': { files: mixed, command: 'go test -run TestRefund ./...', report: NONE, exit: 0 },
  'all skipped': { files: mixed, command: 'go test -run Later ./b', report: NONE },
  'no file, with coverage': { files: mixed, command: 'go test ./c && go test -cover ./c', report: NONE },
  'a TestMain that runs nothing': {
    files: only('func TestMain(m *testing.M) { os.Exit(0) }\nfunc TestA(t *testing.T) { t.Fail() }', '"os"'),
    command,
    report: { ran: 0 },
    exit: 0,
  },
  'an exit half way': {
    files: only('func TestA(t *testing.T) { syscall.Exit(0) }', '"syscall"'),
    command,
    report: CUT,
    exit: 0,
  },
  'a panic': {
    files: only('func TestA(t *testing.T) { panic(1) }\nfunc TestB(t *testing.T) {}'),
    command,
    report: { failed: ['till/a > TestA'], failuresExplained: false },
  },
  'a package that does not build': {
    files: only('func TestA(t *testing.T) { missing() }'),
    command,
    report: { finished: true, failed: ['till/a'], failuresExplained: false },
  },
};
