import type { ExitCode } from '../base/errors.ts';

/** Where a command speaks: a terminal, or the dashboard's prompt. */
export interface Io {
  cwd: string;
  /** Each takes one or more lines, and makes them plain text. */
  out(text: string): void;
  err(text: string): void;
  /** False inside the dashboard, which owns the keyboard and the screen and shows the progress itself. */
  standalone: boolean;
}

export interface Invocation {
  args: (string | undefined)[];
  /** By camel-cased long name. */
  flags: Record<string, string | boolean | undefined>;
  io: Io;
}

/** What each file in `commands/` exports as `run`. Its name, flags and help are its row in `table.ts`. */
export type Command = (invocation: Invocation) => Promise<ExitCode>;
