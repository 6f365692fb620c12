// Running the project's own commands in a lane.
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formatDuration } from '../base/format.ts';
import type { Project } from '../base/project.ts';
import type { Config } from '../config/types.ts';
import { runShell } from '../exec/shell.ts';
import type { Lane } from '../lanes/lane.ts';
import { escapeName } from '../lanes/names.ts';
import type { GateResult } from '../memory/job.ts';
import { failingLines } from './excerpt.ts';

export interface Site {
  lane: Lane;
  step: string;
  config: Config;
  signal?: AbortSignal;
  /** Waits until no other exclusive gate runs in the repository. */
  exclusively<Result>(act: () => Promise<Result>): Promise<Result>;
  report: {
    started(command: string, log: string): void;
    ended(result: GateResult): void;
    notice(text: string): void;
  };
}

// What a shell answers for a command that it cannot find or execute.
export const CANNOT_START = [126, 127, undefined];

export const gateLogsDir = (project: Project, step: string): string =>
  join(project.evidenceDir, 'gates', escapeName(step));

export const uniqueName = (): string => `${Date.now().toString(36)}${randomUUID().slice(0, 3)}`;

export const siteEnv = ({ lane, step }: Pick<Site, 'lane' | 'step'>) => ({
  PITWALL_STEP: step,
  PITWALL_LANE: lane.dir,
});

/** Runs a command once. `unusable` here means only that it did not start. */
export async function runCommand(
  site: Site,
  command: string,
  { cwd = site.lane.cwd, env = {} } = {},
): Promise<GateResult> {
  const { lane, step, config, signal, report } = site;
  const name = uniqueName();
  const log = join(gateLogsDir(lane.project, step), `${name}.log`);
  mkdirSync(dirname(log), { recursive: true });
  report.started(command, log);
  const options = {
    cwd,
    env: { ...env, ...siteEnv(site) },
    mark: `gate.${name}`,
    log,
    timeoutMs: config.limits.gate,
    signal,
  };
  const { exitCode, timedOut, ms } = await runShell(command, options);
  if (exitCode === 0) return { command, status: 'green', ms, log };
  const failed = (status: GateResult['status'], ending: string): GateResult => {
    const excerpt = `${failingLines(log, lane.cwd)}\n${ending}`.trim();
    return { command, status, ms, log, excerpt };
  };
  if (timedOut) return failed('timeout', `It timed out after ${formatDuration(config.limits.gate)}.`);
  return failed(CANNOT_START.includes(exitCode) ? 'unusable' : 'red', `It exited with ${exitCode ?? 'no status'}.`);
}
