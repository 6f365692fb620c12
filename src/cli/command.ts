import type { ExitCode } from '../base/errors.ts';
import type { Receipt } from '../commands/order.ts';

/** Where a command speaks: a terminal, or the dashboard's prompt. */
export interface Io {
  cwd: string;
  /** Each takes one or more lines, and makes them plain text. */
  out(text: string): void;
  err(text: string): void;
  /** False inside the dashboard, which owns the keyboard and the screen and shows the progress itself. */
  standalone: boolean;
}

/** The parser, the help, the manual, completion and the types of `run`'s input are all made from this. */
interface About<Usage extends string = string, Flags extends FlagHelp = FlagHelp> {
  /** In commander's notation. A last argument that ends in `...` is free text. Its words say what is completed. */
  usage?: Usage;
  summary: string;
  /** Whole sentences, for its own help and the manual. */
  details?: string;
  flags?: Flags;
  /** What to complete, by a word in the usage or a flag that means something only here. */
  choices?: Record<string, readonly string[]>;
  /** What follows `pitwall`. */
  examples: [string, ...string[]];
  /** Where in docs/ there is more. */
  page?: string;
  /** It needs the keyboard or the screen to itself. */
  standalone?: boolean;
}

interface Behaviour<Given> {
  /** It gives an exit code; or else it is done, and may give its last words to be printed. */
  run(given: Given & CliContext): Promise<ExitCode | Receipt | string | undefined> | Promise<void>;
}

export interface CliContext {
  io: Io;
  /** Runs another command. */
  execute(argv: string[], io: Io): Promise<ExitCode>;
  table: readonly CommandRow[];
}

/** Free text at the end is one argument, however it was quoted. */
export interface Parsed {
  args: (string | undefined)[];
  flags: Record<string, string | boolean | undefined>;
}

export type CliCommand = About & Behaviour<Parsed>;
export type CommandRow = About & { name: string; group: string; file: string };

type FlagHelp = Record<`--${string}`, string>;

/** `<id> [why...]` gives `[string, string | undefined]`. */
type ArgValues<Usage> = Usage extends `${infer First} ${infer Rest}`
  ? [...ArgValues<First>, ...ArgValues<Rest>]
  : Usage extends `<${string}>`
    ? [string]
    : Usage extends `[${string}]`
      ? [string | undefined]
      : [];

/** `--dry-run` gives `dryRun?: boolean`, and `--tag <tag>` gives `tag?: string`. */
type FlagValues<Flags> = {
  [Flag in keyof Flags as FlagName<Flag>]?: Flag extends `${string} <${string}>` ? string : boolean;
};
type FlagName<Flag> = Flag extends `${infer Name} ${string}`
  ? FlagName<Name>
  : Flag extends `--${infer Name}`
    ? CamelCase<Name>
    : never;
type CamelCase<Name> = Name extends `${infer First}-${infer Rest}` ? `${First}${Capitalize<CamelCase<Rest>>}` : Name;

export function defineCommand<Usage extends string = '', Flags extends FlagHelp = Record<never, string>>(
  command: About<Usage, Flags> & Behaviour<{ args: ArgValues<Usage>; flags: FlagValues<Flags> }>,
): CliCommand {
  // The parser is built from the same strings as the types, so it gives what they promise.
  return command as unknown as CliCommand;
}

export const DETACH = { '--detach': 'return at once and leave the work running' };
