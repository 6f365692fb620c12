// One run of one gate, and what its tests did.
import { mkdirSync } from 'node:fs';
import { buildEnvironment } from '../exec/environment.ts';
import { removeFolder } from '../lanes/removal.ts';
import type { GateResult } from '../policy/state/results.ts';
import { askForReports, readTests } from '../runners/read.ts';
import type { TestReport } from '../runners/report.ts';
import { withoutFailFast } from '../runners/table.ts';
import type { Services } from '../workspace/services.ts';
import type { Turn } from '../workspace/turns.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { withoutHiddenFailures } from './pipes.ts';
import { mendedScriptShell, scriptsStartedBy } from './scripts.ts';

export interface Tried {
  /** By its exit status alone. */
  result: GateResult;
  tests?: TestReport;
  /** The command, and the scripts that it starts. */
  scripts: string[];
}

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
  const scripts = scriptsStartedBy(whole, lane.cwd);
  const asked = askForReports(
    scripts,
    buildEnvironment({ env: services.env, lane: await workspace.environment('gate') }),
    folder,
  );
  const options = {
    script: withoutHiddenFailures(whole),
    env: { ...services.env, ...asked, ...mendedScriptShell(scripts, lane.cwd, folder) },
    write: [folder],
    ports: services.ports,
  };
  const startedAt = Date.now();
  const ran = await (isExclusive
    ? use.exclusively(() => workspace.run(command, { ...options, shuns: () => true }))
    : workspace.run(command, { ...options, shuns }));
  const result = ran.excerpt ? { ...ran, excerpt: [...services.casualties, ran.excerpt].join('\n') } : ran;
  const tests = await readTests({ scripts, log: result.log, folder, cwd: lane.cwd, startedAt });
  return { result, tests, scripts };
}
