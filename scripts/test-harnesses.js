// Installs the pinned harnesses outside the package, and runs the conformance suite on them. Arguments go to vitest.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

// pi needs a newer Node than Pitwall does, and omp needs Bun.
const PINS = {
  claude: { '@anthropic-ai/claude-code': '2.1.358' },
  codex: { '@openai/codex': '0.177.3' },
  gemini: { '@google/gemini-cli': '0.72.0' },
  opencode: { 'opencode-ai': '1.19.5' },
  pi: { '@earendil-works/pi-coding-agent': '1.10.0', node: '24.16.0' },
  omp: { '@oh-my-pi/pi-coding-agent': '18.2.3', bun: '1.5.0' },
};
const ISOLATE = ['unshare', '--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

const root = fileURLToPath(new URL('..', import.meta.url));
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'pitwall-harnesses');
const scratch = mkdtempSync(join(tmpdir(), 'pitwall-harnesses-'));
const shims = join(scratch, 'bin');

try {
  mkdirSync(shims);
  for (const [name, packages] of Object.entries(PINS)) {
    const bin = await install(name, packages);
    const path = `'${bin.replaceAll("'", `'\\''`)}'`;
    writeFileSync(join(shims, name), `#!/bin/sh\nPATH=${path}:$PATH exec ${path}/${name} "$@"\n`, { mode: 0o755 });
  }
  const isolated = !(await execa(ISOLATE[0], [...ISOLATE.slice(1), 'true'], { reject: false })).failed;
  if (!isolated) console.warn('There is no network namespace here, so the harnesses can reach more than loopback.');
  const vitest = [
    process.execPath,
    'node_modules/vitest/vitest.mjs',
    'run',
    '--config',
    'test/conformance/vitest.config.js',
  ];
  const [program, ...args] = [...(isolated ? ISOLATE : []), ...vitest, ...process.argv.slice(2)];
  // None of the user's keys, logins or settings may reach a harness.
  const { PATH, TERM, CI, NO_COLOR, RECORD } = process.env;
  const env = {
    PATH: [shims, dirname(process.execPath), PATH].join(delimiter),
    HOME: scratch,
    TMPDIR: scratch,
    TERM,
    CI,
    NO_COLOR,
    RECORD,
  };
  const { exitCode = 1 } = await execa(program, args, {
    cwd: root,
    env,
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  });
  process.exitCode = exitCode;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

async function install(name, dependencies) {
  const folder = join(cache, [name, ...Object.values(dependencies)].join('-'));
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    console.log(`Installing ${name} in ${folder}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
    await execa('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error'], {
      cwd: folder,
      stdio: 'inherit',
    });
    writeFileSync(done, '');
  }
  return join(folder, 'node_modules', '.bin');
}
