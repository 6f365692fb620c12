import { UsageError } from '../base/errors.ts';

/** Every command that changes anything starts with this. */
export function requireHuman(command: string): void {
  if (!process.env.PITWALL_RUN) return;
  throw new UsageError(
    `\`pitwall ${command}\` is the Human's to run, not a worker's. Say what you need in your result.`,
  );
}
