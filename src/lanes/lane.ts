import { constants, copyFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { readJson } from '../base/files/evidence-files.ts';
import { makePrivateFolder, namesIn, readIfThere, writeAtomic } from '../base/files/files.ts';
import { canAccess, inHome, isWithin, realOrFuturePath } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';
import { checkoutGitDir } from './checkout/checkout.ts';
import { BYTES, fields, type GitOptions, type GitResult, git, tryGit, withSettings } from './git/git.ts';
import { disarm, ownGitDir, renewOwnGit, type Submodule } from './own-git.ts';
import { noteOwner } from './owner.ts';
import { laneRefFolder, pin } from './refs/refs.ts';
import { removeFolder, unlocking } from './removal.ts';

/** A step's change as it was at some time: a digest of its source, and the runs that wrote it. */
export interface Work {
  step: string;
  source?: string;
  runs: string[];
}

/** What Main knows about a lane. */
interface LaneNotes {
  /** The project that it was made for, and where its files are, from its home. A worktree of 0.1.0 has neither. */
  key?: string;
  files?: string;
  /** What it was last reset to. */
  base?: string;
  tree?: string;
  /** The ignored paths that belong there, as bytes, each with a stamp that shows a change. Folders end in a slash. */
  ignored: Record<string, string>;
  /** The folders among them that setup made. */
  installed?: string[];
  /** The files that were copied in from the checkout. */
  included?: string[];
  submodules?: Submodule[];
  /** The last setup that succeeded. */
  setup?: { command: string; tree: string };
  /** A clean proof that can go on: what it is of, and the gates that have passed in it. */
  proof?: { of: string; gates: string[] };
  /** The work that has run with its package caches, and had not landed then. */
  cacheWriters?: Work[];
}

// No setting of the user's may make git skip a file, trust a stale look at it, or give up on a missing large file.
const WATCHFUL = withSettings([
  'core.sparseCheckout=false',
  'index.sparse=false',
  'core.splitIndex=false',
  'core.fsmonitor=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.safecrlf=false',
  'submodule.recurse=false',
  'lfs.skipDownloadErrors=true',
]);

// A stray process may be writing all the while.
const MAX_CLEANINGS = 10;

/**
 * A copy of the repository that Pitwall owns. Main looks at its files through the checkout's git directory and an index
 * of its own, neither of which a worker's git touches.
 */
export class Lane {
  /** Main's notes and index. */
  readonly home: string;
  readonly index: string;
  #notes: LaneNotes | undefined;

  constructor(
    readonly project: Project,
    readonly name: string,
  ) {
    this.home = join(project.evidenceDir, 'lanes', name);
    this.index = join(this.home, 'index');
    this.#notes = readJson(join(this.home, 'notes.json'));
  }

  /** The top of its files. They stay where a worker may be at work on them, until the next reset. */
  get dir(): string {
    return this.#notes ? resolve(this.home, this.#notes.files ?? `lane-${this.name}`) : this.#place;
  }

  /** The lane's copy of the project's folder. */
  get cwd(): string {
    return resolve(this.dir, this.project.prefix);
  }

  get #place(): string {
    return join(this.project.lanesDir, this.name, basename(this.project.root) || 'project');
  }

  get notes(): LaneNotes {
    return this.#notes ?? { ignored: {} };
  }

  note(change: Partial<LaneNotes>): void {
    this.#notes = { ...this.notes, ...change };
    writeAtomic(join(this.home, 'notes.json'), JSON.stringify(this.#notes), { flush: false });
  }

  /** Enough for a snapshot. */
  get hasFiles(): boolean {
    return existsSync(this.dir) && existsSync(this.index);
  }

  get isWhole(): boolean {
    return this.hasFiles && this.notes.key === this.project.key && this.dir === this.#place;
  }

  /**
   * Puts HEAD on `base`, and the index and files on `tree`. A broken lane is made anew. Gives the ignored paths that
   * stay: all of them or, with `keepOnly`, those that match these patterns.
   */
  async reset(base: string, tree: string, keepOnly?: string[]): Promise<string[]> {
    const checkOut = () => this.#checkOut(base, tree, keepOnly);
    const ignored = this.isWhole ? await unlocking(this.dir, checkOut).catch(() => undefined) : undefined;
    if (ignored) return ignored;
    await this.#make();
    return checkOut();
  }

  /** As bytes. Folders end in a slash. */
  async ignoredPaths(): Promise<string[]> {
    const query = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    return fields(await this.git(query, BYTES));
  }

  /** Keeps a commit from `git gc`, which knows nothing of the lane. */
  pin(commit: string): Promise<void> {
    return pin(this.project, { ref: `${laneRefFolder(this.project.key)}/${this.name}`, commit });
  }

  async git(args: string[], options?: GitOptions): Promise<string> {
    return git(this.dir, [...WATCHFUL, ...args], await this.#ownOptions(options));
  }

  async tryGit(args: string[], options?: GitOptions): Promise<GitResult> {
    return tryGit(this.dir, [...WATCHFUL, ...args], await this.#ownOptions(options));
  }

  async #ownOptions(options: GitOptions = {}): Promise<GitOptions> {
    const own = { GIT_DIR: await checkoutGitDir(this.project), GIT_WORK_TREE: this.dir, GIT_INDEX_FILE: this.index };
    return { ...options, env: { ...own, ...options.env } };
  }

  async #make(): Promise<void> {
    forgetWorktreesIn(this.project, this.home);
    const folders = [this.dir, this.#place].map((dir) => dirname(dir));
    for (const folder of [...folders.filter((each) => basename(each) === this.name), this.home])
      await removeFolder(folder);
    makeLanesDir(this.project);
    for (const folder of [this.home, this.#place]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    noteOwner(this.project);
    this.#notes = undefined;
    this.note({ key: this.project.key, files: relative(this.home, this.#place) });
  }

  async #checkOut(base: string, tree: string, keepOnly?: string[]): Promise<string[]> {
    const before = this.notes;
    disarm(this);
    const emptied = keepOnly && { ignored: {}, installed: [], included: [], setup: undefined };
    if (before.proof || before.tree !== tree || emptied) this.note({ proof: undefined, tree, ...emptied });
    rmSync(`${this.index}.lock`, { force: true });
    const [ignored] = await allSettled([
      this.git(['read-tree', '--reset', '-u', tree]).then(() => this.#clean(keepOnly)),
      renewOwnGit(this, base),
      before.base === base || this.pin(base).then(() => this.note({ base })),
    ]);
    copyIndex(this.index, join(ownGitDir(this), 'index'));
    mkdirSync(this.cwd, { recursive: true });
    return ignored;
  }

  /** Until nothing is removed, since a `.gitignore` that goes uncovers what it hid. Gives the ignored paths. */
  async #clean(keepOnly?: string[], rounds = MAX_CLEANINGS): Promise<string[]> {
    const ignoredToo = keepOnly ? ['-x', ...keepOnly.map((pattern) => `--exclude=${pattern}`)] : [];
    const cleaning = this.git(['clean', '-ffd', ...ignoredToo], { env: { LC_ALL: 'C' } });
    const [said, ignored] = await allSettled([cleaning, this.ignoredPaths()]);
    return /^Removing /m.test(said) && rounds > 1 ? this.#clean(keepOnly, rounds - 1) : ignored;
  }
}

/** The lanes of 0.1.0 were worktrees. Removes git's records of those under a folder, and no other's. */
export function forgetWorktreesIn({ commonDir }: Project, folder: string): void {
  for (const name of namesIn(join(commonDir, 'worktrees'))) {
    const record = join(commonDir, 'worktrees', name);
    const link = readIfThere(join(record, 'gitdir'))?.trim();
    if (link && isWithin(folder, resolve(record, link))) rmSync(record, { recursive: true, force: true });
  }
}

/** Git tells by an index's own time which of its entries it can trust. */
export function copyIndex(from: string, to: string): void {
  const { atime, mtime } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, atime, mtime);
}

/** As `Promise.all`, but nothing is still at work in the lane when it rejects. */
const allSettled = <Parts extends unknown[] | []>(parts: Parts) =>
  Promise.allSettled(parts).then(() => Promise.all(parts));

// Where lanes lie. Servers, globs and bundlers skip a path with a dot folder in it, and scripts break on a space.

const PLAIN = /^(\/(?!node_modules\b)[A-Za-z0-9_][\w.-]*)+$/;

const sharedPlace = (): string => realOrFuturePath(`/var/tmp/pitwall-${process.getuid?.()}`);

const homePlace = (): string => realOrFuturePath(inHome('pitwall-lanes'));

const isHomeFit = (): boolean => PLAIN.test(homePlace()) && canAccess(homedir(), constants.W_OK);

export const lanesWithLogs = (evidenceDir: string): string => join(evidenceDir, 'work');

/** The other places, each with a folder for each project. The `usual` ones are where this home folder's lanes go. */
export function lanePlaces(): Record<'all' | 'usual', string[]> {
  const all = [homePlace(), sharedPlace()];
  return { all, usual: isHomeFit() ? [homePlace()] : all };
}

/** Never inside the checkout, where a tool that looks upwards would find the user's files. */
export function chooseLanesDir({ root, key, evidenceDir }: Pick<Project, 'root' | 'key' | 'evidenceDir'>): string {
  const suits = (place: string) => PLAIN.test(place) && !isWithin(root, place);
  const [withLogs, atHome] = [lanesWithLogs(evidenceDir), join(homePlace(), key)];
  if (suits(withLogs)) return withLogs;
  return suits(atHome) && isHomeFit() ? atHome : join(sharedPlace(), key);
}

function makeLanesDir({ lanesDir }: Project): void {
  if (dirname(lanesDir) === sharedPlace()) makePrivateFolder(sharedPlace());
  mkdirSync(lanesDir, { recursive: true, mode: 0o700 });
}
