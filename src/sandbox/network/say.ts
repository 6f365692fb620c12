import { writeSync } from 'node:fs';

/** Writes a line to the stderr that the command shares. */
export function say(line: string): void {
  try {
    writeSync(2, `${line}\n`);
  } catch {
    // Nobody reads it any more.
  }
}
