// A project's NODE_OPTIONS may load code from the lane, which must not run in the proxy, outside the sandbox.
import type { Env } from '../../exec/environment.ts';

const KEPT = 'PITWALL_KEPT_';

/** What Node itself reads. A shell cannot list variables by a pattern. */
const NAMES = [
  'NODE_OPTIONS NODE_PATH NODE_DEBUG NODE_DEBUG_NATIVE NODE_V8_COVERAGE NODE_COMPILE_CACHE NODE_ICU_DATA',
  'NODE_CHANNEL_FD NODE_UNIQUE_ID NODE_PENDING_DEPRECATION NODE_REDIRECT_WARNINGS NODE_PRESERVE_SYMLINKS',
  'NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED NODE_USE_SYSTEM_CA NODE_USE_ENV_PROXY OPENSSL_CONF',
].join(' ');

const SCRIPT = `
for pitwall_name in ${NAMES}; do
  eval "[ -z \\"\\\${$pitwall_name+set}\\" ] || export ${KEPT}$pitwall_name=\\"\\$$pitwall_name\\""
  unset $pitwall_name
done
exec "$@"`;

/** Starts one of Pitwall's programs with those variables put aside. */
export const withoutNodeVariables = (argv: string[]): string[] => ['/bin/sh', '-c', SCRIPT, 'pitwall-network', ...argv];

/** The changes to this process's environment that bring them back, for the command. */
export function nodeVariables(): Env {
  const changes: Env = {};
  for (const name of NAMES.split(' ')) {
    changes[name] = process.env[KEPT + name];
    changes[KEPT + name] = undefined;
  }
  return changes;
}
