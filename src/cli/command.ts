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

/** What each file in `commands/` exports as `run`. */
export type Command = (invocation: Invocation) => Promise<ExitCode>;

/** What it exports as `about`. The parser, the help, the manual and completion are all made from this. */
export interface About {
  /** In commander's notation. A last argument that ends in `...` is free text. Its words say what is completed. */
  usage?: string;
  summary: string;
  /** Whole sentences, for its own help and the manual. */
  details?: string;
  flags?: Record<string, string>;
  /** What to complete, by a word in the usage or a flag that means something only here. */
  choices?: Record<string, readonly string[]>;
  /** What follows `pitwall`. */
  examples: [string, ...string[]];
  /** Where in docs/ there is more. */
  page?: string;
  /** A worker may not run it. */
  changes?: boolean | ((invocation: Invocation) => boolean);
  /** It needs the keyboard or the screen to itself. */
  standalone?: boolean;
}

export type Row = Omit<About, 'changes'> & { name: string; group: string };

export const DETACH = { '--detach': 'return at once and leave the work running' };

export const textFlag = (value: Invocation['flags'][string]): string | undefined =>
  typeof value === 'string' ? value : undefined;
