// Whether the sandbox works on this machine, shown by a real one.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../base/files/files.ts';
import { oneLine } from '../base/text.ts';
import { capture } from '../exec/capture.ts';
import { findProgram } from '../exec/find-program.ts';
import { inTemporaryFolder } from '../exec/temporary-folder.ts';
import { confine } from './confine.ts';

const TRIAL = 'echo > "$1/made"; ! cat "$2/secret" && ! (echo > "$2/made") && echo confined';
const TIMEOUT_MS = 30_000;
const INSTALL = 'Install it: `sudo apt install bubblewrap`, or `sudo dnf install bubblewrap`.';

/** Why it does not work, and what would mend that. */
export async function sandboxFault(): Promise<string | undefined> {
  const missing = process.platform === 'darwin' ? undefined : await whyNoBubblewrap();
  return missing || inTemporaryFolder('probe', trialFault);
}

async function trialFault(folder: string): Promise<string | undefined> {
  const [lane, checkout] = [join(folder, 'lane'), join(folder, 'checkout')];
  const [tmp, scratch] = [join(folder, 'tmp'), join(folder, 'scratch')];
  for (const each of [lane, checkout]) mkdirSync(each);
  writeFileSync(join(checkout, 'secret'), '');
  const policy = { hidden: ['/run'], sealed: [checkout], read: [], write: [lane], standIns: [], tmp, scratch };
  const [program = '', ...args] = confine(policy, ['/bin/sh', '-c', TRIAL, 'probe', lane, checkout]);
  const { ok, stdout, stderr } = await capture(program, args, { cwd: lane, timeout: TIMEOUT_MS });
  if (ok && stdout.includes('confined') && existsSync(join(lane, 'made'))) return undefined;
  return `A trial of the sandbox failed: ${oneLine(stderr, 300) || 'it did not confine the command.'} ${mend()}`;
}

async function whyNoBubblewrap(): Promise<string | undefined> {
  const program = findProgram('bwrap');
  if (!program) return `The sandbox needs bubblewrap, and bwrap is not on PATH. ${INSTALL}`;
  const { stdout } = await capture(program, ['--version'], { cwd: '/', timeout: TIMEOUT_MS });
  const [old] = /\b0\.[0-7]\.\d+/.exec(stdout.toString()) ?? [];
  return old && `The sandbox needs bubblewrap 0.8 or later, and this is ${old}. ${INSTALL}`;
}

const kernel = (setting: string): string | undefined => readIfThere(`/proc/sys/${setting}`)?.trim();

function mend(): string {
  if (process.platform === 'darwin') return 'Seatbelt cannot nest, so start Pitwall outside any other sandbox.';
  const apparmor = '`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`';
  if (kernel('kernel/apparmor_restrict_unprivileged_userns') === '1')
    return `AppArmor keeps bwrap from its namespaces. Load a profile for it, or run ${apparmor}.`;
  if (kernel('kernel/unprivileged_userns_clone') === '0')
    return 'Run `sudo sysctl -w kernel.unprivileged_userns_clone=1`.';
  if (kernel('user/max_user_namespaces') === '0') return 'Run `sudo sysctl -w user.max_user_namespaces=15000`.';
  if (kernel('kernel/osrelease')?.endsWith('-Microsoft'))
    return 'WSL 1 has no namespaces. Run `wsl --set-version DISTRO 2`.';
  return `Where AppArmor is the cause, as on Ubuntu 24.04, run ${apparmor}. Start a container with \`--security-opt seccomp=unconfined --security-opt systempaths=unconfined\`.`;
}
