// What leads each tool to the proxy.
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
