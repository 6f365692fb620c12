// A run's bounds, with what its harness needs added.
import { existsSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { expanded } from '../config/sandbox.ts';
import type { LaneEnvironment } from '../exec/environment.ts';
import { confine, copiesOf } from '../sandbox/confine.ts';
import { installOf } from '../sandbox/programs.ts';
import type { HarnessNeeds } from './adapter.ts';
import type { RunRequest } from './request.ts';

export function bounded(
  request: RunRequest,
  needs: HarnessNeeds,
  argv: string[],
): { argv: string[]; lane?: LaneEnvironment } {
  const { environment, sandbox, own } = request;
  const { secrets = [], hosts = [], read = [], write = [], copies = [], own: folders = [] } = needs;
  const lane = environment && {
    ...environment,
    secrets: [...(environment.secrets ?? []), ...secrets, ...(own?.env ?? [])],
  };
  if (!sandbox) return { argv, lane };
  // The user's own command may be a script that an interpreter is given.
  const written = own ? ('command' in own ? own.command : own.acp) : [];
  const programs = [argv[0] ?? '', ...written].filter(
    (word) => isAbsolute(word) && existsSync(word) && statSync(word).isFile(),
  );
  const policy = {
    ...sandbox,
    hidden: [...sandbox.hidden, ...folders],
    read: [...sandbox.read, ...programs, ...programs.flatMap(installOf), ...read],
    write: [...sandbox.write, ...write, ...(own?.write ?? []).map(expanded)],
    standIns: [...sandbox.standIns, ...copiesOf(copies, sandbox.scratch)],
    network: sandbox.network && { ...sandbox.network, hosts: [...sandbox.network.hosts, ...hosts] },
  };
  return { argv: confine(policy, argv), lane };
}
