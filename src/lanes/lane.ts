import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readJson } from '../base/evidence-files.ts';
import { namesIn, readIfThere, writeAtomic } from '../base/files.ts';
import type { Project } from '../base/project.ts';
import { fields, type GitOptions, type GitResult, git, tryGit, withSettings, zList } from './git.ts';

/** What Main knows about a lane. It lies beside the lane, and goes when the lane goes. */
interface LaneNotes {
  gitDir: string;
  /** The ignored paths that belong there, each with a stamp that shows a change. Folders end in a slash. */
  ignored: Record<string, string>;
  /** The files that were copied in from the checkout. */
  included?: string[];
  /** The worktree's own git settings, as git made them. */
  settings?: string;
  /** The last setup that succeeded. */
  setup?: { command: string; tree: string };
}

// No setting, the Human's or a worker's, may make git skip a file or trust a stale look at it.
const WATCHFUL = withSettings([
  'core.sparseCheckout=false',
  'core.splitIndex=false',
  'core.fsmonitor=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.safecrlf=false',
  'submodule.recurse=false',
]);

// A stray process may be writing all the while.
const MAX_CLEANINGS = 10;

const OWN_SETTINGS = 'config.worktree';

const LEFT_BY_GIT = [
  'index.lock',
  'HEAD.lock',
  'MERGE_HEAD',
  'MERGE_MSG',
  'SQUASH_MSG',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'rebase-merge',
  'rebase-apply',
  'sequencer',
  'info/sparse-checkout',
  OWN_SETTINGS,
];

let recording: Promise<unknown> = Promise.resolve();

/** A worktree that Pitwall owns. Main looks at it through an index of its own, which no worker touches. */
export class Lane {
  readonly dir: string;
  /** The lane's copy of the project's folder. */
  readonly cwd: string;
  readonly home: string;
  readonly #index: string;
  #notes: LaneNotes | undefined;

  constructor(
    readonly project: Project,
    readonly number: number,
  ) {
    this.home = join(project.evidenceDir, 'lanes', String(number));
    this.dir = join(this.home, `lane-${number}`);
    this.cwd = resolve(this.dir, project.prefix);
    this.#index = join(this.home, 'index');
    this.#notes = readJson(join(this.home, 'notes.json'));
  }

  get notes(): LaneNotes {
    if (!this.#notes) throw new Error(`The lane ${this.dir} has not been made.`);
    return this.#notes;
  }

  note(change: Partial<LaneNotes>): void {
    this.#notes = { gitDir: '', ignored: {}, ...this.#notes, ...change };
    writeAtomic(join(this.home, 'notes.json'), JSON.stringify(this.#notes));
  }

  /** Enough for a snapshot, even if git has forgotten the worktree. */
  get hasFiles(): boolean {
    return existsSync(this.dir) && existsSync(this.#index);
  }

  get isWhole(): boolean {
    if (!this.#notes || !this.hasFiles) return false;
    const { gitDir } = this.#notes;
    const backLink = readIfThere(join(gitDir, 'gitdir'))?.trim();
    return (
      backLink !== undefined && resolve(gitDir, backLink) === join(this.dir, '.git') && existsSync(join(gitDir, 'HEAD'))
    );
  }

  /** Puts HEAD on `base`, and the index and files on `tree`. A broken lane is made anew. Gives the ignored paths, which stay. */
  async reset(base: string, tree: string): Promise<string[]> {
    const ignored = this.isWhole ? await this.#checkOut(base, tree).catch(() => undefined) : undefined;
    if (ignored) return ignored;
    await this.#make(base);
    return this.#checkOut(base, tree);
  }

  /** Folders end in a slash. */
  async ignoredPaths(): Promise<string[]> {
    return fields(await this.git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']));
  }

  /** The tree of all files that git does not ignore. Main's index stays as it was, so the next reset rewrites them. */
  async snapshot(): Promise<string> {
    const env = { GIT_DIR: this.project.commonDir, GIT_INDEX_FILE: `${this.#index}.snapshot` };
    rmSync(`${env.GIT_INDEX_FILE}.lock`, { force: true });
    copyIndex(this.#index, env.GIT_INDEX_FILE);
    const added = await this.tryGit(['add', '--all'], { env });
    // Git warns of a nested repository, or fails on one with no commit. Looking for them walks the whole tree again.
    const nested = added.stderr ? await this.#nestedRepositories() : [];
    for (const path of nested) rmSync(join(this.dir, path, '.git'), { recursive: true });
    if (nested.length > 0) return this.snapshot();
    if (!added.ok) throw new Error(`git add failed: ${added.stderr}`);
    // They often hold secrets, and the lane's own .gitignore may not cover them.
    const input = zList(this.#notes?.included ?? []);
    if (input) await this.git(['update-index', '--force-remove', '-z', '--stdin'], { env, input });
    return this.git(['write-tree'], { env });
  }

  git(args: string[], options?: GitOptions): Promise<string> {
    return git(this.dir, [...WATCHFUL, ...args], this.#ownOptions(options));
  }

  tryGit(args: string[], options?: GitOptions): Promise<GitResult> {
    return tryGit(this.dir, [...WATCHFUL, ...args], this.#ownOptions(options));
  }

  #ownOptions(options: GitOptions = {}): GitOptions {
    const own = {
      GIT_DIR: options.env?.GIT_DIR ?? this.notes.gitDir,
      GIT_WORK_TREE: this.dir,
      GIT_INDEX_FILE: this.#index,
    };
    return { ...options, env: { ...own, ...options.env } };
  }

  async #make(base: string): Promise<void> {
    rmSync(this.home, { recursive: true, force: true });
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    this.#notes = undefined;
    // Forced twice, it replaces the record of a lane that was deleted or left half made. A prune would take the Human's too.
    const add = ['worktree', 'add', '--quiet', '--detach', '--no-checkout', '--force', '--force', this.dir, base];
    // Git dies on a half-written record: one that it was killed over, or another lane's that is being made.
    const record = () => {
      forgetLanesIn(this.project, this.home);
      return git(this.project.root, [...WATCHFUL, ...add]);
    };
    recording = recording.then(record, record);
    await recording;
    const gitDir = await git(this.dir, ['rev-parse', '--absolute-git-dir']);
    this.note({ gitDir, settings: readIfThere(join(gitDir, OWN_SETTINGS)) });
    await git(this.dir, [...WATCHFUL, 'read-tree', '--empty'], { env: { GIT_INDEX_FILE: this.#index } });
  }

  async #checkOut(base: string, tree: string): Promise<string[]> {
    this.#tidy();
    const [ignored] = await Promise.all([
      this.git(['read-tree', '--reset', '-u', tree]).then(() => this.#clean()),
      readIfThere(join(this.notes.gitDir, 'HEAD')) === `${base}\n` ||
        this.git(['update-ref', '--no-deref', 'HEAD', base]),
    ]);
    copyIndex(this.#index, join(this.notes.gitDir, 'index'));
    mkdirSync(this.cwd, { recursive: true });
    return ignored;
  }

  /** Until nothing is removed, since a `.gitignore` that goes uncovers what it hid. Gives the ignored paths. */
  async #clean(rounds = MAX_CLEANINGS): Promise<string[]> {
    const cleaning = this.git(['clean', '-ffd'], { env: { LC_ALL: 'C' } });
    const [said, ignored] = await Promise.all([cleaning, this.ignoredPaths()]);
    return /^Removing /m.test(said) && rounds > 1 ? this.#clean(rounds - 1) : ignored;
  }

  #tidy(): void {
    const { gitDir, settings } = this.notes;
    const link = join(this.dir, '.git');
    const litter = [...LEFT_BY_GIT.map((name) => join(gitDir, name)), `${this.#index}.lock`];
    for (const path of [...litter, link]) rmSync(path, { recursive: true, force: true });
    writeFileSync(link, `gitdir: ${gitDir}\n`);
    if (settings) writeFileSync(join(gitDir, OWN_SETTINGS), settings);
    // From here on the reflog shows what a worker commits. Git appends to one that exists, whatever the settings.
    mkdirSync(join(gitDir, 'logs'), { recursive: true });
    writeFileSync(join(gitDir, 'logs', 'HEAD'), '');
  }

  /** Git would record a nested repository as a bare pointer, and the files in it would be lost. */
  async #nestedRepositories(): Promise<string[]> {
    const env = { GIT_DIR: this.project.commonDir };
    const others = fields(await this.git(['ls-files', '-z', '--others', '--exclude-standard'], { env }));
    return others.filter((path) => path.endsWith('/') && existsSync(join(this.dir, path, '.git')));
  }
}

/** Removes git's records of the lanes under a folder, and no other worktree's. */
export function forgetLanesIn({ commonDir }: Project, folder: string): void {
  const records = join(commonDir, 'worktrees');
  for (const name of namesIn(records)) {
    if (readIfThere(join(records, name, 'gitdir'))?.startsWith(`${folder}/`))
      rmSync(join(records, name), { recursive: true });
  }
}

/** Git tells by an index's own time which of its entries it can trust. */
function copyIndex(from: string, to: string): void {
  const { atime, mtime } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, atime, mtime);
}
