// One run of one gate, and what its tests did.
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { environmentOf } from '../exec/environment.ts';
import { removeFolder } from '../lanes/removal.ts';
import type { GateResult } from '../memory/job.ts';
import { askForReports, readTests } from '../runners/read.ts';
import type { TestReport } from '../runners/report.ts';
import { runnersIn, withoutFailFast } from '../runners/table.ts';
import { scriptsStartedBy } from '../verify/gate-reach.ts';
import type { Services } from '../workspace/services.ts';
import type { Turn } from '../workspace/turns.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { withoutHiddenFailures } from './pipes.ts';

export interface Tried {
  /** By its exit status alone. */
  result: GateResult;
  tests?: TestReport;
  /** The command, and the scripts that it starts. */
  scripts: string[];
}

const MAX_SCRIPT_BYTES = 1024 * 1024;

export async function tryGate(
  workspace: Workspace,
  services: Services,
  command: string,
  shuns?: Turn['shuns'],
): Promise<Tried> {
  const { lane, use } = workspace;
  const isExclusive = use.config.exclusiveGates.includes(command);
  const folder = `${lane.dir}.reports`;
  await removeFolder(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const whole = withoutFailFast(command);
  const scripts = await scriptsStartedBy(whole, filesIn(lane.cwd));
  const asked = askForReports(
    scripts,
    environmentOf({ env: services.env, lane: await workspace.environment() }),
    folder,
  );
  const options = { script: withoutHiddenFailures(whole), env: { ...services.env, ...asked } };
  const startedAt = Date.now();
  const ran = await (isExclusive
    ? use.exclusively(() => workspace.run(command, { ...options, shuns: () => true }))
    : workspace.run(command, { ...options, shuns }));
  const result = ran.excerpt ? { ...ran, excerpt: [...services.casualties, ran.excerpt].join('\n') } : ran;
  const tests = await readTests({ scripts, log: result.log, folder, cwd: lane.cwd, startedAt });
  return { result, tests, scripts };
}

/** Whether failing tests keep a later part of the gate from running, as in `jest && eslint .`. */
export async function stopsAtTests({ lane }: Workspace, scripts: string[]): Promise<boolean> {
  const heads = scripts.flatMap((script) => /^(.*)&&/s.exec(script)?.[1] ?? []);
  const started = await Promise.all(heads.map((head) => scriptsStartedBy(head, filesIn(lane.cwd))));
  return runnersIn(started.flat()).length > 0;
}

const filesIn = (cwd: string) => async (paths: string[]) =>
  new Map(
    paths
      .filter((path) => isScript(resolve(cwd, path)))
      .map((path) => [path, readFileSync(resolve(cwd, path), 'utf8')]),
  );

/** Any word of a script may be tried as a path. */
function isScript(path: string): boolean {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= MAX_SCRIPT_BYTES;
  } catch {
    return false;
  }
}
