import type { StoreApi } from 'zustand/vanilla';
import type { Project } from '../base/project.ts';
import type { PaneHandle } from './keymap/pane-keys.ts';
import type { DialogSlice } from './slices/dialog.ts';
import type { Feedback } from './slices/feedback.ts';
import type { Navigation } from './slices/navigation.ts';
import type { Resource } from './slices/resources.ts';
import type { Evidence } from './sources/evidence.ts';
import type { Journal, JournalSource } from './sources/journal.ts';
import type { World } from './sources/world.ts';

/** Plain data, which is replaced and never changed in place. */
export interface State extends World, Evidence, Navigation, DialogSlice {
  project: Project;
  /** A standing line. Whoever sets it also owns the engine, so quitting asks nothing. */
  banner?: string;
  /** The checkout's own. */
  branch?: string;
  journal: Journal;
  /** By role, the suggestion of a better model. */
  advice: Record<string, string | undefined>;
  resources: Record<string, Resource<unknown> | undefined>;
  /** Once the Human has asked for it, checks pass over the listings cached on disk. */
  rechecked: boolean;
  feedback?: Feedback;
  /** How many keys, pastes and turns of the wheel there have been, and when the last was. */
  inputs: number;
  lastInputAt: number;
  /** Set while the Board tells what happened since then. */
  awaySince?: number;
}

export type Change = Partial<State>;

export interface Setup extends Pick<State, 'project' | 'banner'> {
  /** The folder in which paths are typed. */
  cwd: string;
  /** Runs a line of the `/` prompt. */
  execute(argv: string[]): Promise<{ code: number; out: string; err: string }>;
  commands: readonly { name: string; usage: string; summary: string }[];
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

export type Api = typeof import('./actions/api.ts');

/** The store, with what its actions reach the world through. */
export interface Dashboard extends StoreApi<State> {
  setup: Setup;
  host: Host;
  loadApi(): Promise<Api>;
  journal: JournalSource;
  /** The panes on the screen that can take the arrows. */
  panes: Set<PaneHandle>;
}

export type Action = (dashboard: Dashboard, state: State) => unknown;
