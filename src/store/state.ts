import type { StoreApi } from 'zustand/vanilla';
import type { Project } from '../base/project.ts';
import type { Line } from '../base/styled/lines.ts';
import type { Dialog } from './dialogs/dialog.ts';
import type { Place } from './panes/page.ts';
import type { Size } from './panes/pane.ts';
import type { Evidence } from './sources/evidence.ts';
import type { History } from './sources/history.ts';
import type { World } from './sources/world.ts';

export interface Setup {
  project: Project;
  /** Runs a command of the CLI. The dashboard has no other way to change anything. */
  execute(argv: string[]): Promise<{ code: number; out: string; err: string }>;
  commands: readonly { name: string; usage: string; summary: string }[];
  /** A standing line. Whoever sets it also owns the engine, so quitting asks nothing. */
  banner?: string;
  /** If set, it opens by asking what to build, with this already typed. */
  wish?: string;
}

/** What the store asks of the terminal. */
export interface Host {
  /** `farewell` is printed once the screen has been given back. */
  quit(farewell?: string): void;
  /** Resolves with the editor's exit status. */
  edit(file: string, line: number): Promise<number>;
  suspend(): void;
  redraw(): void;
  setTitle(title: string): void;
  alert(text: string): void;
}

export interface State extends World {
  setup: Setup;
  size: Size;
  /** The checkout's own. */
  branch?: string;
  /** These two change in place; whoever changes them sets the state afterwards. */
  history: History;
  evidence: Evidence;

  view: string;
  /** The views that Esc goes back through, each with what was selected there. */
  trail: Pick<State, 'view' | 'step' | 'station' | 'run'>[];
  /** By view, the pane that has the arrows. By pane, how far it has scrolled, or which entry is selected. */
  focus: Record<string, string | undefined>;
  places: Record<string, Place | undefined>;
  chosen: Record<string, string | undefined>;
  /** The selected step, and the place in its loop. With none, the live one. */
  step?: string;
  station?: string;
  /** The run in the Worker view. With none, it follows the selected step. */
  run?: string;
  /** What the reader shows. */
  reading?: { title: string; tab?: string; lines(state: State): readonly Line[] };
  filter: string;
  search: string;
  dialog?: Dialog;
  /** What the last key or command had to say. */
  feedback?: { kind: 'busy' | 'done' | 'failed' | 'hint'; text: string; at: number };
  /** Command lines, oldest first. */
  typed: string[];
  /** By composer, words that were put aside or refused. */
  drafts: Record<string, string | undefined>;
  lastKeyAt: number;
  /** Set while the Board tells what happened since then. */
  awaySince?: number;
}

export type Change = Partial<State>;

export type Dashboard = StoreApi<State> & { host: Host };

export type Action = (dashboard: Dashboard, state: State) => unknown;
