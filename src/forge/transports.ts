// GitHub and GitLab are reached through the user's own programs, which hold the login. Gitea has none that users share.

import { messageOf } from '../base/errors.ts';
import { userConfigPath } from '../base/project.ts';
import { oneLine } from '../base/text.ts';
import { capture } from '../exec/capture.ts';
import { findProgram } from '../exec/find-program.ts';
import { type Reply, type Request, TIMEOUT_MS, type Transport } from './api.ts';
import { ForgeError } from './forge.ts';
import type { Site } from './locate.ts';

// Each poll would otherwise look for an update and report itself.
const QUIET = {
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_TELEMETRY: '0',
  GLAB_CHECK_UPDATE: 'false',
  GLAB_SEND_TELEMETRY: 'false',
  NO_COLOR: '1',
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
};

const ESCAPES = '--allow-escape-sequences';

export function throughProgram(program: 'gh' | 'glab', { host }: Site, signal?: AbortSignal): Transport {
  const loginAdvice = `Run \`${program} auth login --hostname ${host}\`.`;
  async function send({ method, path, body, isLog }: Request): Promise<Reply> {
    if (!findProgram(program))
      throw new ForgeError(`Pitwall reaches ${host} through ${program}, which is not on PATH.`);
    const input = body ? ['--header', 'Content-Type: application/json', '--input', '-'] : [];
    const escapes = isLog && program === 'gh' ? [ESCAPES] : [];
    const args = ['api', '--include', '--method', method, ...input, ...escapes, path];
    // `--hostname` takes no port. Outside a repository, these decide.
    const env = { ...QUIET, GH_HOST: host, GITLAB_HOST: host };
    const options = { cwd: '/', env, input: body && JSON.stringify(body), timeout: TIMEOUT_MS, signal };
    const { stdout, stderr, exitCode } = await capture(program, args, options);
    // An older gh prints them without being asked.
    if (stderr.includes(`unknown flag: ${ESCAPES}`)) return send({ method, path });
    const reply = exitCode === undefined ? undefined : parseReply(stdout.toString());
    if (reply) return reply;
    if (/auth login|not authenticated|\b401\b|invalid_grant/i.test(stderr))
      throw new ForgeError(`${program} is not logged in to ${host}. ${loginAdvice}`);
    throw unreachable(host, stderr);
  }
  return { host, loginAdvice, pageSize: 'per_page=100', msBetweenWrites: program === 'gh' ? 1000 : 0, send };
}

function parseReply(output: string): Reply | undefined {
  const [head, status, fields = ''] = /^HTTP\/\S+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n/.exec(output) ?? [];
  if (!head) return undefined;
  const pairs = [...fields.matchAll(/^([\w-]+): *([ -~]*)/gm)].map(([, name = '', value = '']) => [name, value]);
  return { status: Number(status), headers: new Headers(pairs), text: output.slice(head.length) };
}

export function withToken({ host, url, tokenEnv }: Site, signal?: AbortSignal): Transport {
  const loginAdvice = tokenEnv
    ? `Put a valid token in ${tokenEnv}. If Pitwall is running, use \`pitwall pause\` and start it again.`
    : `Name the variable that holds your token as tokenEnv, under forges in ${userConfigPath()}.`;
  async function send({ method, path, body }: Request): Promise<Reply> {
    const token = process.env[tokenEnv ?? '']?.trim();
    if (!token || !/^[!-~]+$/.test(token)) throw new ForgeError(`There is no token for ${host}. ${loginAdvice}`);
    const headers = { Authorization: `token ${token}`, 'Content-Type': 'application/json' };
    const ends = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]);
    try {
      // A redirect would turn a write into a read that looks like success.
      const redirect = body ? 'manual' : 'follow';
      const init = { method, headers, body: body && JSON.stringify(body), redirect, signal: ends } as const;
      const reply = await fetch(`${url}/api/v1/${path}`, init);
      return { status: reply.status, headers: reply.headers, text: await reply.text() };
    } catch (error) {
      throw unreachable(host, messageOf((error instanceof Error && error.cause) || error));
    }
  }
  return { host, loginAdvice, pageSize: 'limit=50', hidesPages: true, send };
}

const unreachable = (host: string, why: string): ForgeError =>
  new ForgeError(`${host} cannot be reached (${oneLine(why, 200) || 'no answer'}).`, { passes: true });
