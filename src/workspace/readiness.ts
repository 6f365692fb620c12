// One look at whether a service is ready.
import { once } from 'node:events';
import { connect } from 'node:net';
import { messageOf } from '../base/errors.ts';
import { readEnd } from '../base/files/evidence-files.ts';
import { oneLine } from '../base/text.ts';
import { runShell, type ShellOptions } from '../exec/shell.ts';

export const withPort = (text: string, port: number): string => text.replace(/\$(PORT\b|\{PORT\})/g, String(port));

/** What was seen instead, if it is not ready. */
export async function whyUnready(
  ready: string | undefined,
  port: number,
  shell: ShellOptions,
): Promise<string | undefined> {
  if (ready !== undefined && !/^https?:\/\//i.test(ready)) {
    const { exitCode } = await runShell(ready, shell);
    const ending = exitCode === undefined ? 'did not end' : `exited with ${exitCode}`;
    const said = oneLine(readEnd(shell.log, 300));
    return exitCode === 0 ? undefined : `\`${oneLine(ready, 200)}\` ${ending}${said && `: ${said}`}`;
  }
  const signal = AbortSignal.any([AbortSignal.timeout(shell.timeoutMs), ...(shell.signal ? [shell.signal] : [])]);
  return ready ? whyUnanswered(withPort(ready, port), signal) : whyClosed(port, signal);
}

async function whyUnanswered(address: string, signal: AbortSignal): Promise<string | undefined> {
  try {
    const { status, body } = await fetch(address, { redirect: 'manual', signal });
    await body?.cancel();
    return status < 400 ? undefined : `${address} answered ${status}`;
  } catch (error) {
    return `${address} did not answer (${messageOf((error as Error).cause ?? error) || 'refused'})`;
  }
}

async function whyClosed(port: number, signal: AbortSignal): Promise<string | undefined> {
  const answers = ['127.0.0.1', '::1'].map((host) => {
    const socket = connect({ host, port });
    return once(socket, 'connect', { signal }).finally(() => socket.destroy());
  });
  return Promise.any(answers).then(
    () => undefined,
    () => `nothing listens on its port, ${port}. Its command must use $PORT`,
  );
}
