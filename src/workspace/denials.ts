// Telling what a command was denied, as far as can be told.
import { readEnd } from '../base/files/evidence-files.ts';
import { listOf, oneLine } from '../base/text.ts';
import { type Access, isEmpty, mergeAccess } from '../config/access.ts';
import { type LaneEnvironment, withheld } from '../exec/environment.ts';
import { deniedPaths } from '../sandbox/denied.ts';
import { refusedIn } from '../sandbox/network/closed.ts';
import type { Policy } from '../sandbox/policy.ts';

const MAX_READ_BYTES = 256 * 1024;
const MAX_HOSTS = 10;

const hostsIn = (refusedLog: string): string[] => [
  ...new Set(refusedIn(refusedLog).map((host) => host.replace(/:(80|443)$/, ''))),
];

/** Loopback does not go through the proxy, so only the client can say that it tried. */
function portsIn(output: string, allowed: string[]): string[] {
  const refusals = output
    .split('\n')
    .filter((line) => line.length < 2000 && /refused|failed to connect|could not connect/i.test(line));
  const ports = refusals.flatMap(
    (line) => /(?:localhost|127\.0\.0\.1|::1)(?:"[^,]*,)?(?::| port |', )(\d{2,5})\b/.exec(line)?.[1] ?? [],
  );
  return ports.map((port) => `localhost:${port}`).filter((host) => !allowed.includes(host));
}

export function tellRefused(refusedLog: string): string | undefined {
  const hosts = hostsIn(refusedLog);
  return hosts.length > 0
    ? `The sandbox refused ${oneLine(listOf(hosts, MAX_HOSTS), 500)}, which sandbox.network does not name.`
    : undefined;
}

/** For a command that has failed. */
export function deniedTo(
  command: string,
  log: string,
  { secrets }: Pick<LaneEnvironment, 'secrets'>,
  policy: Policy | undefined,
): Access | undefined {
  const output = readEnd(log, MAX_READ_BYTES);
  const words = new Set(`${command} ${output}`.match(/\w+/g));
  const denied = mergeAccess(policy && deniedPaths(policy, output, command), {
    env: withheld(secrets).filter((name) => words.has(name)),
    network:
      policy?.network &&
      [...hostsIn(policy.network.refusedLog), ...portsIn(output, policy.network.hosts)].slice(0, MAX_HOSTS),
  });
  return isEmpty(denied) ? undefined : denied;
}
