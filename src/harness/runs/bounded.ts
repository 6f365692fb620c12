// A run's bounds, with what its harness needs added.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { expandHome, isFile } from '../../base/files/paths.ts';
import { stringsIn } from '../../base/record.ts';
import type { LaneEnvironment } from '../../exec/environment.ts';
import { findProgram } from '../../exec/find-program.ts';
import { confine, copyStandIns } from '../../sandbox/confine.ts';
import type { StandIn } from '../../sandbox/policy.ts';
import { behindShim, installPaths } from '../../sandbox/programs.ts';
import type { HarnessNeeds } from '../adapter.ts';
import { lend } from '../adapters/needs/lent-login.ts';
import type { RunRequest } from './request.ts';

export function bounded(
  request: RunRequest,
  needs: HarnessNeeds,
  argv: string[],
): { argv: string[]; lane?: LaneEnvironment } {
  const { environment, sandbox, own } = request;
  const { secrets = [], hosts = [], read = [], write = [], own: folders = [] } = needs;
  const lane = environment && {
    ...environment,
    secrets: [...(environment.secrets ?? []), ...secrets, ...(own?.env ?? [])],
  };
  if (!sandbox) return { argv, lane };
  // The user's own command may be a script that an interpreter is given.
  const written = own ? ('command' in own ? own.command : own.acp) : [];
  const words = stringsIn([argv[0], written[0] && findProgram(written[0]), written]);
  const programs = words.filter((word) => isAbsolute(word) && isFile(word));
  const policy = {
    ...sandbox,
    hidden: [...sandbox.hidden, ...folders],
    read: [
      ...sandbox.read,
      ...programs,
      ...programs.flatMap(installPaths),
      ...programs.flatMap(behindShim),
      ...read.filter(isAbsolute),
    ],
    write: [...sandbox.write, ...write, ...(own?.write ?? []).map(expandHome)],
    standIns: [...sandbox.standIns, ...standInsFor(needs, sandbox.scratch)],
    network: sandbox.network && { ...sandbox.network, hosts: [...sandbox.network.hosts, ...hosts] },
  };
  // The proxy's address is known only inside.
  const told = sandbox.network && needs.proxyVariable;
  const first = told ? ['/bin/sh', '-c', `export ${told}="$HTTPS_PROXY"; exec "$@"`, 'sh'] : [];
  return { argv: confine(policy, [...first, ...argv]), lane };
}

function standInsFor({ copies = [], edited = {}, kept = {}, lent = [] }: HarnessNeeds, scratch: string): StandIn[] {
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  const written = (path: string, from: string, content: string | Buffer): StandIn => {
    // Another engine may have started this run already.
    if (!existsSync(from)) writeFileSync(from, content, { mode: 0o600 });
    return { path, from, writable: true };
  };
  return [
    ...copyStandIns(copies, scratch),
    ...Object.entries(edited).map(([path, text]) =>
      written(path, join(mkdtempSync(join(scratch, 'copy-')), basename(path)), text),
    ),
    ...Object.entries(kept).map(([path, from]) => written(path, from, existsSync(path) ? readFileSync(path) : '')),
    ...lent.flatMap((login) => lend(login, scratch)),
  ];
}
