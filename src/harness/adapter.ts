import type { Outcome, ResultField, Usage } from '../base/contract.ts';
import type { Slot } from '../config/models.ts';
import type { Config, Convention, OwnHarness, Provider, Writes } from '../config/types.ts';
import type { LaneEnvironment } from '../exec/environment.ts';
import type { Policy } from '../sandbox/policy.ts';

/** All that Pitwall knows about one harness. */
export interface Adapter {
  /** The command that installs it. */
  install?: string;
  launch(request: RunRequest, dir: string): Launch | Promise<Launch>;
  /** What it must have of the user's in order to reach its model. */
  needs(request: RunRequest): HarnessNeeds;
  /** What goes on stdin for an assignment, if not the text as it is. */
  encode?(text: string, request: RunRequest): string;
  /** Stdin stays open, and takes notes encoded like the assignment. */
  steerable?: boolean;
  /** Its output does not show whether a model is behind it. */
  opaque?: boolean;
  /** It refuses a command that a convention forbids, so none needs flagging. */
  keepsConventions?: boolean;
  /** A fresh translator for one reading of a run's output, which may start in the middle. */
  translator(): Translator;
  /** What it has said about the run apart from its output, if that has changed since the last call. */
  followReport?(dir: string): () => WorkerEvent[];
  /** Removes what the harness, or `launch`, leaves behind. Safe to repeat. */
  tidy?(request: RunRequest, dir: string): void | Promise<void>;
  /** What can be learnt without paying. */
  inspect(slot: Slot, config: Config, probe: Probe): Promise<SlotInspection>;
  /** With `provider`, it may leave out the others. */
  models?(harness: string, config: Config, probe: Probe, provider?: string): Promise<Model[]>;
}

/** All that a run needs. It is saved in the run's folder, so it holds no secret. */
export interface RunRequest {
  /** Unique on this machine; the value of `PITWALL_RUN`. */
  id: string;
  slot: Slot;
  /** The lane's copy of the project's folder. */
  cwd: string;
  /** The top of the lane. */
  lane: string;
  writes: Writes;
  /** What its result is asked to hold. By default the worker contract's fields. */
  fields?: ResultField[];
  /** Those of them that are left out if their form is wrong, while the rest of the result stands. */
  optional?: ResultField[];
  /** Globs for a role that writes `tests` or `docs`, relative to `cwd`. Main checks the scope again afterwards. */
  writable?: string[];
  conventions?: Convention[];
  /** Whether services were started for it. */
  served?: boolean;
  /** Whether the code graph in `GRAPHIFY_OUT` is of what it starts on. */
  graph?: boolean;
  /** Without the harness's own needs. There is none if the user has said to go without. */
  sandbox?: Policy;
  /** The Job on the cluster that it runs in, and the folders here that its assignment may point at. */
  pod?: { job: string; read: string[] };
  /** A role that writes nothing gets the user's MCP servers only with this. */
  mcp?: boolean;
  environment?: LaneEnvironment;
  /** Added to that. */
  env: Record<string, string>;
  /** The user's definition, if the slot names a harness of their own. */
  own?: OwnHarness;
  providers: Record<string, Provider>;
}

export interface HarnessNeeds {
  /** Secret variables, where `*` stands for anything. The others are withheld, with a sandbox or without. */
  secrets?: string[];
  /** For a closed network. */
  hosts?: string[];
  /** A variable of its own, in which it must be told a closed network's proxy. */
  proxyVariable?: string;
  /** Its settings. They can name commands that later run outside the sandbox, so they must not be written. */
  read?: string[];
  /** Its login, which it may have to refresh. */
  write?: string[];
  /** Files that it insists on writing. It gets copies. */
  copies?: string[];
  /** Folders that are empty and writable inside, but for what is named above, wherever the user has them. */
  own?: string[];
  /** Files as it is to see them, by path. What it writes to them is lost. */
  edited?: Record<string, string>;
  /** Copies that `tidy` looks at afterwards: where to keep each, by path. That of a missing file is empty. */
  kept?: Record<string, string>;
  /** Logins of which it gets a copy. Refreshed tokens are taken back. */
  lent?: Login[];
}

export interface Login {
  path: string;
  /** Only this one's entry. */
  provider?: string;
  /** The harness renames another file over it, which a mount refuses. It must follow a link to do so. */
  isReplaced?: boolean;
}

export interface Launch {
  argv: string[];
  /** The harness's own program, if `argv` starts it through another. */
  program?: string;
  /** What it needs of the things that were made for this launch. */
  needs?: HarnessNeeds;
  /** An undefined value removes an inherited variable. */
  env?: Record<string, string | undefined>;
  /** Written before the launch, by path. */
  files?: Record<string, string>;
}

/** Turns lines into events. A line that makes it throw is skipped. */
export interface Translator {
  /** `new-turn` says that the worker has gone on, as after a late note: an outcome that it gave is not its last. */
  stdout(line: string): Iterable<WorkerOutput | { type: 'new-turn' }>;
  stderr?(line: string): Iterable<WorkerOutput>;
  /** The outcome that the end of each stream settles, with no final event. `exitCode` only if it exited by itself. */
  conclude?(remains: {
    exitCode: number | undefined;
    stdout: string;
    stderr: string;
    dir: string;
  }): Outcome | undefined;
}

export interface SlotInspection {
  version?: string;
  /** Why the slot surely cannot work. */
  problem?: SlotProblem;
  /** Why it probably will not. */
  doubt?: SlotProblem;
  /** Said in place of "ready". */
  remark?: string;
  /** How to log in, for a harness that lists only the providers that it has a login for. */
  listingNeedsLogin?: string;
}

export interface SlotProblem {
  text: string;
  fix: string;
}

export interface Model {
  id: string;
  efforts: string[];
}

/** Runs a program briefly, outside the project. Rejects if it is missing or does not end. */
export type Probe = (
  argv: string[],
  options?: { input?: string; env?: Launch['env'] },
) => Promise<{ exitCode: number; stdout: string; stderr: string }>;

/** What every adapter turns its harness's output into. Strings are raw: whoever shows them makes them plain. */
export type WorkerEvent =
  /** A `delta` continues the event before it, if that has the same type. Otherwise it is a block of its own. */
  | { type: 'text' | 'thinking'; text: string; delta?: boolean }
  /** `lines` are those of an edit: as the call asks for it, or, which counts for more, as the harness made it. */
  | { type: 'tool'; id: string; kind: ToolKind; name: string; detail: string; lines?: EditLine[] }
  | { type: 'tool-result'; id: string; ok: boolean; output: string; ms?: number; lines?: EditLine[] }
  | { type: 'todos'; todos: Todo[] }
  | { type: 'usage'; usage: Usage }
  /** The harness is retrying a request by itself. */
  | { type: 'retry'; text: string }
  /** Anything else worth showing: a compaction, a denied tool, a note that the worker took. */
  | { type: 'notice'; text: string };

export type ToolKind = 'read' | 'search' | 'edit' | 'shell' | 'todo' | 'other';

export interface EditLine {
  /** A `note` names the next file, or stands for the lines between two places. */
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
  /** In the new file, or in the old for a line that was removed. Not every harness tells. */
  number?: number;
}

export interface Todo {
  text: string;
  status: 'todo' | 'doing' | 'done';
}

/** On the stdin of Pitwall's own programs: the assignment first, then any notes from the user. */
export interface WorkerInput {
  text: string;
}

/** On their stdout, where the outcome comes once, last. Other harnesses' output is translated into this. */
export type WorkerOutput = WorkerEvent | { type: 'outcome'; outcome: Outcome };
