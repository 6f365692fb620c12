// Patches for people to read.

import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MEMORY_FOLDER, type Project } from '../../base/project.ts';
import { copyIndex, Lane } from '../lane.ts';
import { asBytes, askGit, BYTES, fields, type GitResult, git, lines, tryGit, zBytes, zList } from './git.ts';
import { fromRoot } from './repository.ts';
import { changesBetween, editTree, graft } from './trees.ts';

/** Any two commits or trees. */
export interface Comparison {
  from: string;
  to: string;
  /** In place of `to`: the files in this lane as they are now, while it is on this base. */
  live?: { lane: string; base: string };
  /** Only these, from the project's folder. */
  paths?: string[];
}

export const MAX_PATCH_MB = 64;
const MAX_PATHS = 500;
const MAX_LOOK_MS = 30_000;

const READABLE = ['-c', 'core.quotePath=false'];
const LIMIT = { maxBuffer: MAX_PATCH_MB * 2 ** 20, exact: true };

/** Fails if git has lost either side. */
export async function patchOf(project: Project, { from, to, live, paths = [] }: Comparison, context = 3) {
  const only = ['--', ...paths.slice(0, MAX_PATHS).map((path) => fromRoot(project, path))];
  const form = ['-p', '-M', `-U${context}`];
  const lane = live && new Lane(project, live.lane);
  const result =
    lane?.hasFiles && lane.notes.base === live?.base
      ? await diffInLane(lane, [...form, from, ...only])
      : await tryGit(project.root, [...READABLE, 'diff-tree', '-r', ...form, from, to, ...only], LIMIT);
  if (!result.ok && !result.cut) throw new Error(`Git cannot show this change: ${result.stderr}`);
  return { text: result.stdout, isCut: result.cut };
}

/** It stores nothing, and leaves alone both the worker's index and Main's. It starts no git in a nested repository. */
async function diffInLane(lane: Lane, args: string[]): Promise<GitResult> {
  const env = { GIT_INDEX_FILE: join(lane.home, `index.look-${randomUUID()}`) };
  const options = { env, timeout: MAX_LOOK_MS };
  try {
    copyIndex(lane.index, env.GIT_INDEX_FILE);
    const others = fields(
      await lane.git(['ls-files', '-z', '--others', '--exclude-standard'], { ...options, ...BYTES }),
    );
    const copiedIn = new Set(lane.notes.included?.map(asBytes));
    const added = others.filter((name) => !name.endsWith('/') && !copiedIn.has(name));
    const intend = ['add', '--intent-to-add', '--pathspec-from-file=-', '--pathspec-file-nul'];
    if (added.length > 0) await lane.git(intend, { ...options, input: zBytes(added) });
    return await lane.tryGit([...READABLE, 'diff-index', '--ignore-submodules=all', ...args], { ...options, ...LIMIT });
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}

/** From a commit to the file in the user's checkout, with no context. */
export const patchToCheckout = (project: Project, from: string, path: string): Promise<string> =>
  git(project.root, [...READABLE, 'diff-index', '-p', '-U0', from, '--', fromRoot(project, path)]);

/**
 * `tip` as it would be without these commits of its history, which are given oldest first. A diff from there shows them
 * as one change, and nothing that landed between them. A file that others have built on goes back whole.
 */
export async function withoutCommits(project: Project, tip: string, commits: string[]): Promise<string> {
  if (commits.length === 0) return tip;
  const input = commits.map((commit) => `${commit}^\n`).join('');
  const parents = lines(await git(project.root, ['cat-file', '--batch-check=%(objectname)'], { input }));
  let [current, end] = [tip, commits.length - 1];
  for (let at = end; at >= 0; at--) {
    const [from = '', to = ''] = [parents[at], commits[end]];
    if (from === commits[at - 1]) continue;
    current = current === to ? from : await undo(project, current, from, to);
    end = at - 1;
  }
  return current;
}

async function undo(project: Project, tree: string, from: string, to: string): Promise<string> {
  const [back, since] = await Promise.all([changesBetween(project, to, from), changesBetween(project, to, tree)]);
  const touched = new Set(since.map(({ path }) => path));
  const own = back.filter(({ path }) => !path.startsWith(`${MEMORY_FOLDER}/`));
  const shared = own.filter(({ path }) => touched.has(path));
  let result = await graft(
    project,
    tree,
    own.filter(({ path }) => !touched.has(path)),
  );
  for (const change of shared) {
    const query = ['diff-tree', '-r', '-p', '--binary', to, from, '--', fromRoot(project, change.path)];
    const patch = Buffer.from(await git(project.root, query, { ...BYTES, exact: true }), 'latin1');
    const apply = ['apply', '--cached', '-C1', '--whitespace=nowarn'];
    result = await editTree(project, result, apply, patch).catch(() => graft(project, result, [change]));
  }
  return result;
}

/** Of these commits, the one that wrote a line of `tip`; or else the last that changed its file. */
export async function commitOfLine(project: Project, commits: string[], tip: string, path: string, line?: number) {
  const query = ['blame', '--porcelain', `-L${line},${line}`, tip, '--', fromRoot(project, path)];
  const [blamed = ''] = (line && (await askGit(project.root, query))?.split(' ', 1)) || [];
  if (commits.includes(blamed)) return blamed;
  for (const commit of commits.toReversed())
    if ((await changesBetween(project, `${commit}^`, commit)).some((change) => change.path === path)) return commit;
  return undefined;
}

/** For those of the paths that `.gitattributes` says it of, whether they are generated. */
export async function generatedAmong({ dir }: Project, paths: string[]): Promise<Map<string, boolean>> {
  const query = ['check-attr', '-z', '--stdin', 'linguist-generated'];
  const told = ((await askGit(dir, query, { input: zList(paths) })) ?? '').matchAll(/([^\0]+)\0[^\0]+\0([^\0]*)\0/g);
  const said = [...told].filter(([, , value]) => value !== 'unspecified');
  return new Map(said.map(([, path = '', value]) => [path, value === 'set' || value === 'true']));
}

/** What the user's `git diff` would be shown in. */
export async function usersPager({ root }: Project): Promise<string> {
  const own = process.env.GIT_PAGER ? undefined : await askGit(root, ['config', 'pager.diff']);
  return own && !/^(true|false|yes|no|on|off|\d)$/i.test(own) ? own : git(root, ['var', 'GIT_PAGER']);
}
