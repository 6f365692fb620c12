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
  /** Free text at the end is one argument, however it was quoted. */
  args: (string | undefined)[];
  /** By camel-cased long name. */
  flags: Record<string, string | boolean | undefined>;
  io: Io;
  /** Runs another command. */
  execute(argv: string[], io: Io): Promise<ExitCode>;
  table: readonly Row[];
}

/** What each file in `commands/` exports as `run`. Its name, flags and help are its row in `table.ts`. */
export type Command = (invocation: Invocation) => Promise<ExitCode>;

export interface Row {
  name: string;
  /** In commander's notation. A last argument that ends in `...` is free text. */
  usage?: string;
  summary: string;
  flags?: Record<string, string>;
  /** A worker may not run it. */
  changes?: boolean | ((invocation: Invocation) => boolean);
  /** It needs the keyboard or the screen to itself. */
  standalone?: boolean;
  load(): Promise<Command>;
}

export const textFlag = (value: Invocation['flags'][string]): string | undefined =>
  typeof value === 'string' ? value : undefined;
