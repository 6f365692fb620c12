import type { Outcome } from '../base/contract.ts';
import type { Slot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import type { WorkerOutput } from './events.ts';
import type { RunRequest } from './runs/request.ts';

/** All that Pitwall knows about one harness. */
export interface Adapter {
  /** The command that installs it. */
  install?: string;
  launch(request: RunRequest, dir: string): Launch;
  /** What it must have of the user's in order to reach its model. */
  needs(request: RunRequest): HarnessNeeds;
  /** What goes on stdin for an assignment, if not the text as it is. */
  encode?(text: string): string;
  /** Stdin stays open, and takes notes encoded like the assignment. */
  steerable?: boolean;
  /** Its output does not show whether a model is behind it. */
  opaque?: boolean;
  /** It refuses a command that a convention forbids, so none needs flagging. */
  keepsConventions?: boolean;
  /** A fresh translator for one reading of a run's output, which may start in the middle. */
  translator(): Translator;
  /** Removes what the harness, or `launch`, leaves behind. Safe to repeat. */
  tidy?(request: RunRequest, dir: string): void | Promise<void>;
  /** What can be learnt without paying. */
  inspect(slot: Slot, config: Config, probe: Probe): Promise<SlotInspection>;
  /** With `provider`, it may leave out the others. */
  models?(harness: string, config: Config, probe: Probe, provider?: string): Promise<Model[]>;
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
  /** An undefined value removes an inherited variable. */
  env?: Record<string, string | undefined>;
  /** Written before the launch, by path. */
  files?: Record<string, string>;
}

/** Turns lines into events. A line that makes it throw is skipped. */
export interface Translator {
  stdout(line: string): Iterable<WorkerOutput | NewTurn>;
  stderr?(line: string): Iterable<WorkerOutput>;
  /** The outcome, if the output held no final event and yet settles it. */
  conclude?(remains: Remains): Outcome | undefined;
}

/** The worker has gone on, as after a note that came at the last moment: an outcome that it gave is not its last. */
export interface NewTurn {
  type: 'new-turn';
}

export interface Remains {
  /** Absent unless the program exited by itself. */
  exitCode: number | undefined;
  /** The end of each stream. */
  stdout: string;
  stderr: string;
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
