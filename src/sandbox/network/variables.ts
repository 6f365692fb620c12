// The variables that lead each tool to the proxy, and those that the proxy itself must not get.
import type { Env } from '../../exec/environment.ts';

const NOT_PROXIED = 'localhost,127.0.0.1,::1,0.0.0.0';
const ANY_PROXY = /^((https?|all|no|ftp)_proxy|(npm_config|yarn)_(https?[_-]|no[_-]?)?proxy|pip_proxy)$/i;

/** Takes away the user's own proxy, which cannot be reached from inside and may have a password. */
export const withoutProxies = (env: Env): Env =>
  Object.fromEntries(Object.keys(env).flatMap((name) => (ANY_PROXY.test(name) ? [[name, undefined]] : [])));

/** The changes to `env` for a proxy at this port of 127.0.0.1. */
export function proxyVariables(port: number, env: Env): Env {
  const url = `http://127.0.0.1:${port}`;
  const usual = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: NOT_PROXIED };
  const java = ['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`);
  const added = (name: string, options: string[]) => ({ [name]: [env[name], ...options].filter(Boolean).join(' ') });
  return {
    ...withoutProxies(env),
    ...usual,
    ...Object.fromEntries(Object.entries(usual).map(([name, value]) => [name.toUpperCase(), value])),
    NODE_USE_ENV_PROXY: '1',
    // npm prefers its settings files to the usual variables, and Yarn 2 and later ignore those.
    npm_config_proxy: url,
    npm_config_https_proxy: url,
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
    // Java ignores them too. Maven 3.9 and 4 must each be told to heed Java's properties.
    ...added('JAVA_TOOL_OPTIONS', java),
    ...added('GRADLE_OPTS', java),
    ...added('MAVEN_OPTS', [
      ...java,
      '-Daether.connector.http.useSystemProperties=true',
      '-Daether.transport.apache.useSystemProperties=true',
    ]),
  };
}

// A project's NODE_OPTIONS may load code from the lane, which must not run in the proxy, outside the sandbox.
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
  const restored = NAMES.split(' ').map((name) => ({ [name]: process.env[KEPT + name], [KEPT + name]: undefined }));
  return Object.assign({}, ...restored);
}
