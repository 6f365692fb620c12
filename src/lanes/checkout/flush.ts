// By default git flushes neither loose objects nor refs, so a power cut could leave a ticked card without its commit.
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { hasCode } from '../../base/errors.ts';
import { namesIn, readIfThere } from '../../base/files/files.ts';
import type { Project } from '../../base/project.ts';
import { git, lines } from '../git/git.ts';
import { tablesFolder, usesReftable } from '../git/repository.ts';
import { objectSizes } from './checkout.ts';

const AT_ONCE = 16;
const MAX_POINTER_BYTES = 1024;

/** Puts on disk every object that `commit` has and `base` lacks, whoever wrote it. */
export async function flushCommit(project: Project, base: string, commit: string): Promise<void> {
  const objects = lines(await git(project.root, ['rev-list', '--objects', '--no-object-names', commit, `^${base}`]));
  let rest = objects;
  const stores = objectStores(project);
  for (const store of stores) {
    const fileOf = (object: string) => join(store, object.slice(0, 2), object.slice(2));
    const missing = await flushBelow(store, rest.map(fileOf));
    rest = rest.filter((object) => missing.has(fileOf(object)));
  }
  // To find which pack has an object costs more than to flush packs that are on disk already.
  for (const store of rest.length > 0 ? stores : []) {
    const packs = namesIn(join(store, 'pack')).map((name) => join(store, 'pack', name));
    const files = packs.filter((file) => /\.(pack|idx)$/.test(file));
    await flushBelow(store, files);
  }
  await flushLargeFiles(project, objects);
}

export async function flushBranch(project: Project, branch: string): Promise<void> {
  const { commonDir } = project;
  if (usesReftable(project)) {
    const folder = tablesFolder(commonDir);
    const list = join(folder, 'tables.list');
    const tables = () => lines(readIfThere(list) ?? '').map((name) => join(folder, name));
    // Another git may merge the tables meanwhile.
    if ((await flushBelow(folder, [...tables(), list])).size > 0) await flushBelow(folder, [...tables(), list]);
    return;
  }
  const missing = await flushBelow(join(commonDir, 'refs', 'heads'), [join(commonDir, 'refs', 'heads', branch)]);
  if (missing.size > 0) await flushBelow(commonDir, [join(commonDir, 'packed-refs')]);
}

/** The repository's own, then those that it borrows from. */
function objectStores({ commonDir }: Project): string[] {
  const stores = new Set([join(commonDir, 'objects')]);
  for (const store of stores)
    for (const line of lines(readIfThere(join(store, 'info', 'alternates')) ?? ''))
      if (!line.startsWith('#') && existsSync(resolve(store, line))) stores.add(resolve(store, line));
  return [...stores];
}

/** What the Git LFS pointers among these objects stand for. */
async function flushLargeFiles(project: Project, objects: string[]): Promise<void> {
  const store = join(project.commonDir, 'lfs', 'objects');
  if (!existsSync(store)) return;
  const sizes = await objectSizes(project, objects);
  const input = objects.flatMap((object, at) => (Number(sizes[at]) < MAX_POINTER_BYTES ? `${object}\n` : [])).join('');
  const texts = await git(project.root, ['cat-file', '--buffer', '--batch'], { input, encoding: 'latin1' });
  const ids = texts.match(/(?<=^oid sha256:)[0-9a-f]{64}$/gm) ?? [];
  const files = ids.map((id) => join(store, id.slice(0, 2), id.slice(2, 4), id));
  await flushBelow(project.commonDir, files);
}

/** Flushes files, and their folders up to `top`, since a new name is a part of its folder. Gives those not there. */
async function flushBelow(top: string, files: string[]): Promise<Set<string>> {
  const missing = new Set(files.filter((file) => !existsSync(file)));
  const paths = new Set(files.filter((file) => !missing.has(file)));
  for (const path of paths) if (path !== top) paths.add(dirname(path));
  const queue = paths.values();
  const work = async () => {
    for (const path of queue) if (!(await flush(path))) missing.add(path);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return missing;
}

/** False if it has gone, as it does in a `git gc`. */
async function flush(path: string): Promise<boolean> {
  try {
    const file = await open(path, 'r');
    await file.sync().finally(() => file.close());
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return false;
    // Some file systems cannot flush a folder, and one that is read-only has nothing to flush.
    if (!hasCode(error, 'EINVAL', 'ENOTSUP', 'EROFS')) throw error;
  }
  return true;
}
