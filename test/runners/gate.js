// Runs a gate in a throwaway project, or lays out what one left behind, and reads its tests.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { askForReports, readTests } from '../../src/runners/read.ts';

export const WHOLE = { finished: true, allNamed: true, failuresExplained: true };
export const NONE = { ...WHOLE, ran: 0, passed: [], failed: [] };
export const CUT = { finished: false, failuresExplained: false };

export function newGate(scripts, { onTestFinished }) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'runners-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const gate = { scripts, root, cwd: join(root, 'till'), folder: join(root, 'for reports'), log: join(root, 'log') };
  for (const folder of [gate.cwd, gate.folder]) mkdirSync(folder);
  return { ...gate, startedAt: Date.now() };
}

export function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export async function runLive({ command, files = {}, env = {}, asks = true }, context) {
  const gate = newGate([command], context);
  write(gate.cwd, files);
  const bin = join(import.meta.dirname, '../../node_modules/.bin');
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|TMPDIR|(JAVA|RUSTUP|CARGO|DOTNET|PYENV)_.*|GO.*)$/.test(name),
  );
  const own = { ...Object.fromEntries(inherited), PATH: `${process.env.PATH}:${bin}`, LANG: 'C.UTF-8', ...env };
  const { exitCode } = await execa('sh', ['-c', `{ ${command}\n} > "$0" 2>&1`, gate.log], {
    cwd: gate.cwd,
    env: { ...own, ...(asks && askForReports(gate.scripts, own, gate.folder)) },
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
  });
  return { gate, exitCode, output: readFileSync(gate.log, 'utf8'), report: await readTests(gate) };
}

/** The report of a command that printed `log` and wrote `files`. */
export function reportAfter({ command = './check', log = '', files = {} }, context) {
  const gate = newGate([command], context);
  write(gate.cwd, files);
  writeFileSync(gate.log, log);
  return readTests(gate);
}

/** Runners end their tests in any order. */
export const sorted = (report) =>
  report && { ...report, passed: report.passed.toSorted(), failed: report.failed.toSorted() };

export function expectCase({ expect }, report, { report: expected }, output) {
  if (expected) expect(sorted(report), output).toMatchObject(expected);
  else expect(report, output).toBeUndefined();
}
