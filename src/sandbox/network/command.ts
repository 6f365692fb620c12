// Runs a command as if this process were not in between.

import { constants } from 'node:os';
import type { Env } from '../../exec/environment.ts';
import { launchProcess } from '../../exec/launch.ts';
import { tellStderr } from './control.ts';
import { nodeVariables } from './variables.ts';

export type Ending = number | NodeJS.Signals;

/** Left alone, SIGUSR1 would open Node's debugger. */
export const SIGNALS: NodeJS.Signals[] = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

export function startCommand(argv: string[], env: Env) {
  const child = launchProcess({ argv, env: { ...nodeVariables(), ...env } }, { stdio: 'inherit' });
  return {
    signal(signal: NodeJS.Signals): void {
      // execa's own `kill` would follow up with SIGKILL.
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null)
        process.kill(child.pid, signal);
    },
    ended: child.then(({ exitCode, signal, code }): Ending => {
      if (signal || exitCode !== undefined) return signal ?? exitCode ?? 1;
      tellStderr(`${argv[0]}: ${code === 'ENOENT' ? 'not found' : `cannot be run (${code})`}`);
      return code === 'ENOENT' ? 127 : 126;
    }),
  };
}

export function endingIn(text: string): Ending | undefined {
  if (/^\d{1,3}$/.test(text)) return Number(text);
  return Object.hasOwn(constants.signals, text) ? (text as NodeJS.Signals) : undefined;
}

/** As a shell gives it. */
export const shellStatus = (ending: Ending): number =>
  typeof ending === 'number' ? ending : 128 + constants.signals[ending];

export function exitAs(ending: Ending): never {
  // Any other signal would dump this process's core, or mean something else to Node.
  if (typeof ending === 'string' && /^SIG(TERM|INT|HUP|KILL|USR2|ALRM)$/.test(ending))
    process.removeAllListeners(ending).kill(process.pid, ending);
  process.exit(shellStatus(ending));
}
