import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readIfThere } from '../base/files/files.ts';
import { isWithin, linkStats } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';
import { configEntries, fields, git, NOT_LITERAL, tryGit, withSettings } from './git/git.ts';
import { pathOf } from './git/index-entries.ts';
import type { FileChange } from './git/trees.ts';
import type { Lane } from './lane.ts';
import { isPlainFolder, type Submodule } from './own-git.ts';
import { removeFolder } from './removal.ts';

const LIST_CHANGES = `git status --porcelain -z --no-renames --untracked-files=all --ignore-submodules &&
printf '== %s\\0' "$displaypath"`;

const inEach = async ({ dir }: Lane, script: string): Promise<string> =>
  existsSync(join(dir, '.gitmodules'))
    ? git(dir, ['submodule', '--quiet', 'foreach', '--recursive', script], { env: NOT_LITERAL })
    : '';

/** Puts each submodule on the commit that the lane's index names, with no other files but, if wanted, ignored ones. */
export async function syncSubmodules(lane: Lane, { keepIgnored }: { keepIgnored: boolean }): Promise<void> {
  const submodules = await syncFrom(lane, '');
  if (submodules.length > 0 || lane.notes.submodules) lane.note({ submodules });
  for (const path of await notCheckedOut(lane))
    for (const name of readdirSync(join(lane.dir, path))) await removeFolder(join(lane.dir, path, name));
  await inEach(lane, `git reset --quiet --hard && git clean -qffd${keepIgnored ? '' : 'x'}`);
}

/** The files changed inside submodules, from the top of the lane. They cannot land, so `folder` gets copies. */
export async function keepSubmoduleChanges(lane: Lane, folder: string): Promise<string[]> {
  const inOne: string[] = [];
  const paths: string[] = [];
  // A worker may have left the lane's git directory in any state.
  for (const entry of fields(await inEach(lane, LIST_CHANGES).catch(() => ''))) {
    if (!entry.startsWith('== ')) inOne.push(entry.slice(3));
    else for (const path of inOne.splice(0)) paths.push(`${entry.slice(3)}/${path}`);
  }
  for (const path of await notCheckedOut(lane))
    for (const name of readdirSync(join(lane.dir, path), { recursive: true })) paths.push(`${path}/${name}`);
  for (const path of paths.filter((each) => linkStats(join(lane.dir, each))?.isFile()))
    cpSync(join(lane.dir, path), join(folder, path));
  return paths;
}

/** Git neither lists nor cleans what is put into the empty folder of such a submodule. */
async function notCheckedOut(lane: Lane): Promise<string[]> {
  if (!existsSync(join(lane.dir, '.gitmodules'))) return [];
  const links = fields(await lane.git(['ls-files', '-z', '--stage'])).filter((entry) => entry.startsWith('160000'));
  const isEmptied = (path: string) =>
    linkStats(join(lane.dir, path))?.isDirectory() && !existsSync(join(lane.dir, path, '.git'));
  return links.map(pathOf).filter(isEmptied);
}

/** The submodules that these changes point at a commit which the user's copy lacks, as one made in a lane is. */
export async function danglingSubmodules({ dir }: Project, changes: FileChange[]): Promise<string[]> {
  const dangling: string[] = [];
  for (const { path, entry } of changes) {
    const [mode, commit = ''] = entry.split(/\s/);
    if (mode !== '160000') continue;
    const known = await tryGit(dir, ['--git-dir', join(path, '.git'), 'cat-file', '-e', commit]);
    if (!known.ok) dangling.push(path);
  }
  return dangling;
}

/** Only those that the user has checked out, and from their copies: that needs no network and has unpushed commits. */
async function syncFrom(lane: Lane, within: string): Promise<Submodule[]> {
  const [checkout, copy] = [join(lane.project.root, within), join(lane.dir, within)];
  if (!existsSync(join(copy, '.gitmodules'))) return [];
  const query = ['--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const submodules: Submodule[] = [];
  for (const { key, value } of await configEntries(copy, query)) {
    const [source, path] = [join(checkout, value), join(within, value)];
    // An entry can outlast its submodule.
    if (!isWithin(`${copy}/`, join(copy, value)) || !isPlainFolder(join(copy, value))) continue;
    if (!existsSync(join(source, '.git'))) {
      submodules.push({ path });
      continue;
    }
    const name = key.slice(0, -'.path'.length);
    // By a URL, since a clone from a path would share its files with the user's.
    const local = withSettings([`${name}.url=file://${source}`, `${name}.active=true`, 'protocol.file.allow=always']);
    await git(copy, [...local, 'submodule', '--quiet', 'update', '--checkout', '--force', '--', value]);
    const gitDir = await git(join(copy, value), ['rev-parse', '--absolute-git-dir']);
    const settings = readIfThere(join(gitDir, 'config'));
    submodules.push({ path, gitDir: relative(lane.dir, gitDir), settings }, ...(await syncFrom(lane, path)));
  }
  return submodules;
}
