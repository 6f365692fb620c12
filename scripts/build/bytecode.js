// Compiling is most of a command's time, so the build keeps the bytecode of what `status` and the first frame run.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

const CARD =
  '## S1 — Warm up\n**Target files:** src\n**Do:**\n- [ ] Start.\n### Objective gates\n- [ ] `true` exits 0\n';

/** Stacks give the `filename` that the bytecode was made with. */
export const coldBytecode = (text, filename) => new Script(text, { filename }).createCachedData();

/** `bare` is for a launch with no arguments, and has the dashboard too. dist/ must hold all else that the program reads. */
export function warmBytecode(text, filename) {
  const home = mkdtempSync(join(tmpdir(), 'pitwall-build-'));
  const [base, cwd] = [join(home, 'program'), join(home, 'project')];
  const run = (program, ...args) =>
    execFileSync(program, args, {
      cwd,
      env: { PATH: process.env.PATH, HOME: home },
      encoding: 'utf8',
      stdio: 'pipe',
      timeout: 120_000,
    });
  try {
    writeFileSync(`${base}.js`, text);
    const cold = coldBytecode(text, filename);
    writeFileSync(`${base}.bytecode`, cold);
    mkdirSync(join(cwd, '.pitwall'), { recursive: true });
    writeFileSync(join(cwd, '.pitwall/STEPS.md'), CARD);
    writeFileSync(
      join(cwd, '.pitwall/config.yaml'),
      'gates: [make]\nmodels:\n  main: { primary: { harness: claude } }\n',
    );
    run('git', 'init');
    run(
      'git',
      '-c',
      'user.name=Pitwall',
      '-c',
      'user.email=pitwall@localhost',
      'commit',
      '--allow-empty',
      '-m',
      'Start',
    );
    const warmedBy = (...args) => {
      run(process.execPath, join(import.meta.dirname, 'warm-up.cjs'), base, ...args);
      return readFileSync(`${base}.bytecode`);
    };
    // Without it the dashboard opens on an offer. No later start should pay for its code.
    warmedBy('trust', '--yes');
    writeFileSync(`${base}.bytecode`, cold);
    return { usual: warmedBy('status'), bare: warmedBy() };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
