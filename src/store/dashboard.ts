import { isDeepStrictEqual } from 'node:util';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { describeError } from '../base/error-log.ts';
import type { Project } from '../base/project.ts';
import type { KeyScope } from './keymap/bindings.ts';
import type { PaneHandle } from './keymap/pane-keys.ts';
import { hasModel, hasNoPlan } from './selectors/condition.ts';
import { type DialogRequest, openDialog, type TypedText } from './slices/dialog.ts';
import type { DiffState } from './slices/diff.ts';
import { AT_START, type Feedback, type Navigation } from './slices/navigation.ts';
import type { Evidence } from './sources/evidence.ts';
import { type Journal, JournalSource } from './sources/journal.ts';
import { readLastLook } from './sources/watch.ts';
import { readWorld, type World } from './sources/world.ts';

/** Plain data, which is replaced and never changed in place. */
export interface StoreState extends World, Evidence, Navigation, DiffState {
  project: Project;
  /** A standing line. Whoever sets it also owns the engine, so quitting asks nothing. */
  banner?: string;
  /** The checkout's own. */
  branch?: string;
  /** The usual keys, by view. */
  keyScopes: KeyScope[];
  journal: Journal;
  /** By role, the suggestion of a better model. */
  advice: Record<string, string | undefined>;
  resources: Record<string, Resource<unknown> | undefined>;
  /** Once the user has asked for it, checks pass over the listings cached on disk. */
  rechecked: boolean;
  /** Only a key opens, moves or closes it. `cursor` is the option under the pointer, once that has been moved. */
  dialog?: { request: DialogRequest; field: TypedText; cursor?: number };
  /** By dialog or question, words that were put aside or refused. */
  drafts: Record<string, string | undefined>;
  /** Command lines, oldest first. */
  typed: string[];
  /** The proposal before and after each card that was dropped from it, oldest first. */
  dropped: { before: string; after: string }[];
  feedback?: Feedback;
  /** How many keys, pastes, clicks and turns of the wheel there have been, and when the last was. */
  inputs: number;
  lastInputAt: number;
  /** Set while the Board tells what happened since then. */
  awaySince?: number;
}

export type StateChange = Partial<StoreState>;

export interface Setup extends Pick<StoreState, 'project' | 'banner'> {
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
  /** Gives a text to a pager's command line, and resolves with its exit status. */
  page(pager: string, text: string): Promise<number>;
  suspend(): void;
  redraw(): void;
  setTitle(title: string): void;
  alert(text: string): void;
  copy(text: string): void;
}

export type Commands = typeof import('./actions/api.ts');

/** The store, with what its actions reach the world through. */
export interface Dashboard extends StoreApi<StoreState> {
  setup: Setup;
  host: Host;
  loadApi(): Promise<Commands>;
  journal: JournalSource;
  /** The panes on the screen that can take the arrows. */
  panes: Set<PaneHandle>;
}

export type KeyAction = (dashboard: Dashboard, state: StoreState) => unknown;

/** Throws a FileError if the files cannot be read, as there is no good state to show yet. */
export function createDashboard(setup: Setup, host: Host, keyScopes: KeyScope[]): Dashboard {
  const { project, banner, wish } = setup;
  const journal = new JournalSource(project);
  const store = createStore<StoreState>(() => ({
    ...readWorld(project),
    ...AT_START,
    project,
    banner,
    keyScopes,
    journal: journal.snapshot(),
    advice: {},
    outputs: {},
    diffs: {},
    resources: {},
    rechecked: false,
    typed: [],
    dropped: [],
    drafts: { wish },
    inputs: 0,
    lastInputAt: Date.now(),
    awaySince: readLastLook(project),
  }));
  if (wish !== undefined && hasNoPlan(store.getState()) && hasModel(store.getState()))
    store.setState(openDialog({ kind: 'wish' }));
  return { ...store, setup, host, journal, panes: new Set(), loadApi: () => import('./actions/api.ts') };
}

/** Something that is loaded when a component first asks for it. */
export interface Resource<Value> {
  value?: Value;
  error?: string;
  done: boolean;
}

export async function loadResource({ getState, setState }: Dashboard, key: string, load: () => unknown) {
  if (getState().resources[key]) return;
  const pending = { done: false };
  const put = (resource: Resource<unknown>) => setState({ resources: { ...getState().resources, [key]: resource } });
  put(pending);
  const loaded = await new Promise((resolve) => resolve(load())).then(
    (value) => ({ value, done: true }),
    (error) => ({ error: describeError(error), done: true }),
  );
  // It may have been dropped meanwhile.
  if (getState().resources[key] === pending) put(loaded);
}

/** Loads it again, with the last value in place meanwhile. A failure leaves that, since the next try may do. */
export async function refreshResource({ getState, setState }: Dashboard, key: string, load: () => unknown) {
  const value = await new Promise((resolve) => resolve(load())).catch(() => undefined);
  const { resources } = getState();
  if (value === undefined || !resources[key] || isDeepStrictEqual(resources[key].value, value)) return;
  setState({ resources: { ...resources, [key]: { value, done: true } } });
}

export function dropResource({ getState, setState }: Dashboard, key: string): void {
  const { [key]: _, ...resources } = getState().resources;
  setState({ resources });
}

/** What is in sight is then loaded again. */
export const forgetLoaded = ({ resources }: StoreState): StateChange => ({
  resources: Object.fromEntries(Object.entries(resources).filter(([, resource]) => !resource?.done)),
});
