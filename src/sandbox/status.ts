// What the last probe found, and whether this user has said to go without where it fails. It holds for all their projects.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '../base/files/evidence-files.ts';
import { writeAtomic } from '../base/files/files.ts';
import { userStateDir } from '../base/project.ts';
import type { Config } from '../config/types.ts';

interface Probed {
  fault?: string;
  waived?: boolean;
}

interface SandboxStatus {
  /** Only the user's word makes this false. */
  isOn: boolean;
  /** Why it does not work. */
  fault?: string;
}

export const probedPath = (): string => join(userStateDir(), 'sandbox.json');

export const lastProbed = (): Probed => readJson<Probed>(probedPath()) ?? {};

export const sandboxStatus = ({ sandbox }: Config, { fault, waived }: Probed): SandboxStatus =>
  sandbox.isOff ? { isOn: false } : { isOn: !(fault && waived), fault };

export async function probeSandbox(config: Config): Promise<SandboxStatus> {
  if (!config.sandbox.isOff) note({ fault: await (await import('./probe.ts')).sandboxFault() });
  return sandboxStatus(config, lastProbed());
}

export const waive = (): void => note({ waived: true });

function note(change: Probed): void {
  const before = lastProbed();
  const after = JSON.stringify({ ...before, ...change });
  if (after === JSON.stringify(before)) return;
  mkdirSync(userStateDir(), { recursive: true, mode: 0o700 });
  writeAtomic(probedPath(), `${after}\n`);
}
