import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { readIfThere } from '../../base/files/files.ts';
import { tellStderr } from './control.ts';
import { parseHostPort } from './rules.ts';

const MAX_REFUSALS = 100;

/** Each `host:port` that was refused, in the order of first refusal. Adding it to `sandbox.network` allows it. */
export function refusedIn(log: string): string[] {
  return [...new Set(readIfThere(log)?.split('\n'))].filter(parseHostPort).slice(0, MAX_REFUSALS);
}

export class HostRefused extends Error {
  /** `entry` is what would allow it. */
  constructor(
    readonly entry: string,
    asked = entry,
  ) {
    const subject = asked === entry ? 'it' : `it leads to ${entry}, which`;
    super(`Pitwall's sandbox refused ${asked}: ${subject} is not in sandbox.network`);
  }
}

/** Tells of each refusal once: the user through the log, and the command on stderr, as most clients hide a 403. */
export function refusalReporter(log: string): (refusal: HostRefused) => void {
  const told = new Set<string>();
  return ({ entry, message }) => {
    if (told.has(entry) || told.size >= MAX_REFUSALS) return;
    told.add(entry);
    tellStderr(`${message}.`);
    try {
      // Other commands may share the log.
      const logged = refusedIn(log);
      if (logged.includes(entry) || logged.length >= MAX_REFUSALS) return;
      mkdirSync(dirname(log), { recursive: true, mode: 0o700 });
      appendFileSync(log, `${entry}\n`, { mode: 0o600 });
    } catch {
      // The host is refused all the same.
    }
  };
}
