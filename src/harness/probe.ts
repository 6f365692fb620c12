import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clip, formatDuration, oneLine } from '../base/text.ts';
import { findProgram } from '../exec/find-program.ts';
import { endRun } from '../exec/processes.ts';
import type { Probe } from './adapter.ts';

const TIMEOUT_MS = 45_000;

/** The program cannot be started at all. */
export class UnusableProgram extends Error {}

const underWay = new Map<string, ReturnType<Probe>>();

/** Those who ask the same at once share a launch: of two that set up an agent's home together, one may crash. */
export const probe: Probe = (...question) => {
  const key = JSON.stringify(question);
  const answer = underWay.get(key) ?? ask(...question).finally(() => underWay.delete(key));
  underWay.set(key, answer);
  return answer;
};

/** Runs in an empty folder, so that no project's hooks or settings are loaded. */
const ask: Probe = async ([program = '', ...args], { input = '', env } = {}) => {
  const path = usableProgram(program);
  const { launchProcess } = await import('../exec/launch.ts');
  const cwd = mkdtempSync(join(tmpdir(), 'pitwall-probe-'));
  const mark = `probe-${randomUUID()}`;
  // Files, since some harnesses exit before a pipe has taken all of their output.
  const [stdout, stderr] = [join(cwd, '.stdout'), join(cwd, '.stderr')];
  try {
    const argv = ['/bin/sh', '-c', 'exec "$@" >.stdout 2>.stderr', 'sh', path, ...args];
    const marked = { argv, cwd, env: { ...env, PITWALL_RUN: mark } };
    const { exitCode, timedOut } = await launchProcess(marked, { input, timeout: TIMEOUT_MS });
    if (timedOut) throw new Error(`${[program, ...args].join(' ')} did not end in ${formatDuration(TIMEOUT_MS)}.`);
    return { exitCode: exitCode ?? 1, stdout: readFileSync(stdout, 'utf8'), stderr: readFileSync(stderr, 'utf8') };
  } finally {
    await endRun(mark);
    rmSync(cwd, { recursive: true, force: true });
  }
};

/** Being on PATH proves nothing: this launches it. */
export async function askVersion(program: string, probe: Probe): Promise<string> {
  const { exitCode, stdout, stderr } = await probe([program, '--version']);
  const said = `${stdout}\n${stderr}`;
  if (exitCode === 0) return said.match(/\d+\.\d+\.\d+\S*/)?.[0] ?? oneLine(said, 40);
  const cause = said.match(/^\w*Error\b.{0,300}/m)?.[0] ?? clip(said, 300);
  throw new UnusableProgram(`"${program} --version" failed: ${oneLine(cause)}`);
}

export function usableProgram(program: string): string {
  const path = findProgram(program);
  if (!path) throw new UnusableProgram(`The program "${program}" was not found.`);
  if (isWindowsProgram(path)) throw new UnusableProgram(`${path} is a Windows program, seen from WSL.`);
  return path;
}

/** WSL puts Windows' PATH after its own, and npm's shell shims there run as if they were Linux programs. */
export const isWindowsProgram = (path: string, env = process.env): boolean =>
  Boolean(env.WSL_DISTRO_NAME) && /^\/mnt\/[a-z]\/|\.(exe|cmd|bat)$/i.test(path);
