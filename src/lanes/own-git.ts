// A lane's own git directory. It borrows the checkout's objects, and has copies of all else. Whatever a worker does to
// refs, the stash, hooks or settings therefore stays in the lane, and goes at the next reset.
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linkStats } from '../base/files/paths.ts';
import { checkoutGitDir } from './checkout/checkout.ts';
import { askGit, type ConfigEntry, git, lines } from './git/git.ts';
import { listAllSettings, listRefs, STASH } from './git/listings.ts';
import { resolveCommit } from './git/repository.ts';
import type { Lane } from './lane.ts';
import { remove } from './removal.ts';

const COPIED_FILES = ['shallow', 'info/exclude', 'info/attributes'];
// git-crypt and transcrypt keep their keys and scripts here.
const FILTER_FOLDERS = ['git-crypt', 'crypt'];
const SUBMODULES = 'modules';

export const ownGitDir = ({ dir }: Lane): string => join(dir, '.git');

/** For `GIT_CONFIG_GLOBAL`. */
export const ownGlobalSettings = (lane: Lane): string => join(ownGitDir(lane), 'global-config');

/** Makes it anew, with a detached HEAD on `base` and no index. */
export async function renewOwnGit(lane: Lane, base: string): Promise<void> {
  const { root, commonDir } = lane.project;
  const own = ownGitDir(lane);
  const [refs, settings, gitDir] = await Promise.all([
    listRefs(lane.project),
    listAllSettings(lane.project),
    checkoutGitDir(lane.project),
    empty(own),
  ]);
  for (const folder of ['objects/info', 'refs/heads', 'info', 'hooks'])
    mkdirSync(join(own, folder), { recursive: true });
  const { local, global } = ownSettings(settings, root, base);
  writeFileSync(join(own, 'config'), local, { mode: 0o600 });
  writeFileSync(ownGlobalSettings(lane), global, { mode: 0o600 });
  writeFileSync(join(own, 'objects/info/alternates'), `${join(commonDir, 'objects')}\n`);
  const packed = refs.flatMap(({ hash, name }) => (name.startsWith(STASH) ? [] : `${hash} ${name}\n`));
  writeFileSync(join(own, 'packed-refs'), packed.join(''), 'latin1');
  writeFileSync(join(own, 'HEAD'), `${base}\n`);
  const copyIfThere = (from: string, name: string) =>
    existsSync(join(from, name)) && cpSync(join(from, name), join(own, name), { recursive: true, dereference: true });
  for (const name of COPIED_FILES) copyIfThere(commonDir, name);
  for (const name of FILTER_FOLDERS) for (const from of new Set([commonDir, gitDir])) copyIfThere(from, name);
}

/** Gives the checkout the objects that were made in the lane and that these commits or trees need. */
export async function bringBack(lane: Lane, base: string, tips: string[]): Promise<void> {
  const { root, commonDir } = lane.project;
  const input = `${[...tips, `^${base}`].join('\n')}\n`;
  const query = ['pack-objects', '--quiet', '--revs', '--local', '--stdout'];
  const pack = await git(lane.dir, query, { input, encoding: 'latin1', exact: true, env: inOwn(lane) });
  await git(root, ['unpack-objects', '-q'], { input: Buffer.from(pack, 'latin1') });
  const largeFiles = join(ownGitDir(lane), 'lfs/objects');
  // LFS links those that it borrows.
  const filter = (from: string, to: string) => !lstatSync(from).isSymbolicLink() && !linkStats(to)?.isFile();
  if (isPlainFolder(largeFiles)) cpSync(largeFiles, join(commonDir, 'lfs/objects'), { recursive: true, filter });
}

/** A worker's stash entries, and its branches that the lane's files do not hold. */
export async function commitsOnlyIn(lane: Lane): Promise<string[]> {
  const own = ownGitDir(lane);
  const heads = join(own, 'refs/heads');
  // A stash always has a log, and `git gc` may have packed the refs.
  if (!existsSync(join(own, 'logs/refs')) && !(existsSync(heads) && readdirSync(heads).length > 0)) return [];
  const queries = [
    ['rev-list', '--walk-reflogs', 'refs/stash'],
    ['for-each-ref', '--no-merged=HEAD', '--format=%(objectname)', 'refs/heads'],
  ];
  const found = await Promise.all(queries.map((query) => askGit(lane.dir, query, { env: inOwn(lane) })));
  const commits: string[] = [];
  for (const commit of new Set(lines(found.join('\n'))))
    if (!(await resolveCommit(lane.project, commit))) commits.push(commit);
  return commits;
}

/** Named, so that git never looks upwards if a worker has deleted it. */
export const inOwn = (lane: Lane) => ({ GIT_DIR: ownGitDir(lane) });

async function empty(own: string): Promise<void> {
  // A link is never followed.
  if (!linkStats(own)?.isDirectory()) return rmSync(own, { force: true });
  await Promise.all(
    readdirSync(own).map((name) => (name === SUBMODULES && isPlainFolder(join(own, name))) || remove(join(own, name))),
  );
}

// Main's git runs outside the sandbox, and git's settings can name commands. So before it looks into a git directory that
// code in the lane could write, that directory gets settings of Main's own.

/** From the top of the lane. One that is not checked out has no git directory. */
export interface Submodule {
  path: string;
  gitDir?: string;
  settings?: string;
}

export function disarm(lane: Lane): void {
  const { base, submodules = [] } = lane.notes;
  if (!lane.isWhole) return;
  const own = ownGitDir(lane);
  if (isPlainFolder(own)) putSettings(own, formatSettings(base));
  else replace(own, undefined);
  for (const { path, gitDir, settings = '' } of submodules) {
    if (!isPlainFolder(join(lane.dir, path))) continue;
    const its = gitDir && join(lane.dir, gitDir);
    const isSound = its && isPlainFolder(its);
    replace(join(lane.dir, path, '.git'), isSound ? `gitdir: ${its}\n` : undefined);
    if (isSound) putSettings(its, settings);
  }
}

/** Whether it is a folder, with no link on the way to it. */
export const isPlainFolder = (path: string): boolean =>
  existsSync(path) && realpathSync(path) === path && lstatSync(path).isDirectory();

/** Whether writing to a path would stay in the folder that it names. */
export function staysPut(path: string): boolean {
  const folder = dirname(path);
  return linkStats(folder) ? isPlainFolder(folder) : staysPut(folder);
}

function putSettings(gitDir: string, text: string): void {
  replace(join(gitDir, 'config'), text);
  for (const name of ['commondir', 'config.worktree']) replace(join(gitDir, name), undefined);
}

function replace(path: string, text: string | undefined): void {
  rmSync(path, { recursive: true, force: true });
  if (text !== undefined) writeFileSync(path, text, { flag: 'wx', mode: 0o600 });
}

// The git settings that a lane sees: copies of the user's, so that `git config` there changes nothing of theirs.

// They describe the checkout's own git directory, or would lead a tool into it.
const NOT_COPIED =
  /^(core\.(repositoryformatversion|bare|worktree|hookspath|sparsecheckout(cone)?|splitindex|fsmonitor|ignorestat)$|lfs\.storage$|(extensions|include|includeif|index|gc|maintenance)\.|remote\..*\.pushurl$|url\..*\.pushinsteadof$)/;

const HOLDS_LOGIN = /^(sendemail|github|gitlab)\.|\.(extraheader|cookiefile|\w*(token|password|secret))$/;

// Git 2.31 reads the user's own file instead of the copy, and its conditional parts do not apply to a lane.
const SHAPES_COMMITS = /^(user|author|committer|gpg|commit)\./;

// A project's tests may push between repositories of their own, by path or over plain HTTP.
const NETWORK = ['https://', 'ssh://', 'git://', 'git@'];

const LOGIN_IN_URL = /(?<=https?:\/\/)[^/\s]*@/g;

export const withoutUrlLogin = (text: string): string => text.replace(LOGIN_IN_URL, '');

const withoutLogin = ({ scope, key, value }: ConfigEntry): ConfigEntry => ({
  scope,
  key: withoutUrlLogin(key),
  value: withoutUrlLogin(value),
});

const entry = (key: string, value: string): ConfigEntry => ({ key, value });
const noPush = (url: string, rule = 'pushInsteadOf'): ConfigEntry => entry(`url.no-push://.${rule}`, url);

const SHA_256 = [entry('core.repositoryformatversion', '1'), entry('extensions.objectformat', 'sha256')];

/** The text of both files, from all the settings that apply in the checkout at `root`. */
function ownSettings(settings: ConfigEntry[], root: string, base: string) {
  const all = settings.filter(({ key }) => !HOLDS_LOGIN.test(key)).map(withoutLogin);
  const copied = all.filter(({ key }) => !NOT_COPIED.test(key));
  const inScope = (wanted: string) => copied.filter(({ scope }) => scope === wanted);
  const global = inScope('global');
  const forCommits = global.filter(({ key }) => SHAPES_COMMITS.test(key));
  const local = [inScope('local'), inScope('worktree')].reduce(overridden, forCommits);
  // The longest match wins, so each whole URL is named to outdo the user's own rules.
  // Git applies pushInsteadOf only to remotes without a push URL of their own.
  const remotes = all
    .filter(({ key }) => /^remote\..*\.(push)?url$/.test(key))
    .map(({ key, value }) => noPush(value, key.endsWith('.pushurl') ? 'insteadOf' : undefined));
  const restraints = [entry('gc.auto', '0'), entry('maintenance.auto', 'false'), noPush('')];
  return {
    global: renderSettings([...global, ...remotes, ...[root, ...NETWORK].map((start) => noPush(start))]),
    local: formatSettings(base) + renderSettings([...local, ...restraints]),
  };
}

/** The least with which git can read a repository. */
const formatSettings = (base?: string): string => renderSettings(base?.length === 64 ? SHA_256 : []);

/** In one file, a key that came twice could not be set again. */
function overridden(earlier: ConfigEntry[], later: ConfigEntry[]): ConfigEntry[] {
  const keys = new Set(later.map(({ key }) => key));
  return [...earlier.filter(({ key }) => !keys.has(key)), ...later];
}

const renderSettings = (entries: ConfigEntry[]): string => entries.map(renderEntry).join('');

function renderEntry({ key, value }: ConfigEntry): string {
  const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key) ?? [];
  const head = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
  return name ? `[${head}]\n\t${name} = ${quoted(value)}\n` : '';
}

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
