import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { linkStats } from '../base/files/paths.ts';
import { BYTES, fields, pathIn, statIn, zBytes, zList } from './git/git.ts';
import { copyIndex, type Lane } from './lane.ts';
import { disarm } from './own-git.ts';
import { remove, unlock } from './removal.ts';

const MAX_NESTING = 10;

/** The tree of all files that git would add. Main's index stays as it was, so the next reset rewrites them. */
export async function takeSnapshot(lane: Lane): Promise<string> {
  const env = { GIT_INDEX_FILE: `${lane.index}.snapshot` };
  disarm(lane);
  const [forced] = await Promise.all([forcedIn(lane), addAll(lane, env)]);
  if (forced.length > 0)
    await lane.git(['update-index', '--add', '--remove', '-z', '--stdin'], { env, input: zBytes(forced) });
  // They often hold secrets, and the lane's own .gitignore may not cover them.
  const included = zList(lane.notes.included ?? []);
  if (included) await lane.git(['update-index', '--force-remove', '-z', '--stdin'], { env, input: included });
  const tree = await lane.git(['write-tree'], { env });
  const untouched = tree === lane.notes.tree ? [] : await onlyConverted(lane, tree);
  if (untouched.length === 0) return tree;
  await lane.git(['update-index', '-z', '--index-info'], { env, input: zBytes(untouched) });
  return lane.git(['write-tree'], { env });
}

/** The ignored files that a worker has put into its own index, by `git add --force` or `git mv`. */
async function forcedIn(lane: Lane): Promise<string[]> {
  const index = join(lane.dir, '.git/index');
  const [theirs, ours] = [index, lane.index].map((file) => (existsSync(file) ? lstatSync(file) : undefined));
  if (!theirs?.isFile() || Math.abs(theirs.mtimeMs - (ours?.mtimeMs ?? 0)) < 2) return [];
  const query = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  const { stdout } = await lane.tryGit(query, { ...BYTES, env: { GIT_INDEX_FILE: index } });
  return fields(stdout).filter((name) => statIn(lane.dir, name)?.isFile());
}

/** Git only warns of a folder that it cannot open, and of a nested repository. Looking for them walks the tree again. */
async function addAll(lane: Lane, env: { GIT_INDEX_FILE: string }, round = 0): Promise<void> {
  rmSync(`${env.GIT_INDEX_FILE}.lock`, { force: true });
  copyIndex(lane.index, env.GIT_INDEX_FILE);
  const { ok, stderr } = await lane.tryGit(['add', '--all'], { env });
  if (ok && !stderr) return;
  await unlock(lane.dir);
  const nested = await nestedRepositories(lane);
  for (const path of nested) await remove(pathIn(lane.dir, `${path}.git`));
  if (round < MAX_NESTING && (round === 0 || nested.length > 0)) return addAll(lane, env, round + 1);
  if (!ok || nested.length > 0) throw new Error(`git add failed: ${stderr}`);
}

/** Git would record one as a bare pointer, and the files in it would be lost. */
async function nestedRepositories(lane: Lane): Promise<string[]> {
  const others = fields(await lane.git(['ls-files', '-z', '--others', '--exclude-standard'], BYTES));
  return others.filter((path) => path.endsWith('/') && existsSync(pathIn(lane.dir, `${path}.git`)));
}

/**
 * The index entries of files that are as git wrote them, and differ only because git converts them on the way back in.
 * That happens to a file that was committed before its line ends or its filter were set.
 */
async function onlyConverted(lane: Lane, tree: string): Promise<string[]> {
  const query = ['diff-index', '--cached', '-z', '--raw', '--no-renames', '--diff-filter=M', tree];
  const raw = (await lane.git(query, BYTES)).matchAll(/:(100\d+) \1 \w+ (\w+) M\0([^\0]+)\0/g);
  const modified = [...raw].map(([, mode, blob, path = '']) => ({ path, entry: `${mode} ${blob}\t${path}` }));
  if (modified.length === 0) return [];
  const copies = join(lane.home, 'as-written');
  const input = zBytes(modified.map(({ path }) => path));
  try {
    await lane.git(['checkout-index', '--force', `--prefix=${copies}/`, '-z', '--stdin'], { input });
    return modified.flatMap(({ path, entry }) => (isSame(pathIn(copies, path), pathIn(lane.dir, path)) ? entry : []));
  } finally {
    await remove(copies);
  }
}

// Node reads no more into one buffer.
const MAX_COMPARED_BYTES = 2 ** 31 - 1;

function isSame(a: Buffer, b: Buffer): boolean {
  const [size = -1, other] = [a, b].map((path) => linkStats(path)?.size);
  return size === other && size < MAX_COMPARED_BYTES && readFileSync(a).equals(readFileSync(b));
}
