// A diff for the user's own programs: their editor and their pager.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { linkStats } from '../base/files/paths.ts';
import { parsePatch } from '../base/patch.ts';
import { MEMORY_FOLDER, makeEvidenceDir, type Project } from '../base/project.ts';
import { redact } from '../base/secrets/redact.ts';
import { followLine } from '../diff/follow.ts';
import { visible } from '../diff/pieces.ts';
import { type Comparison, patchOf, patchToCheckout } from '../lanes/git/patches.ts';
import { fromRoot, isAncestor } from '../lanes/git/repository.ts';
import { type DiffFile, WHOLE_FILE } from './read-diff.ts';

/** The line as it now stands in the checkout. Code that is not there is given as a copy, since a lane is its worker's. */
export async function placeToEdit(project: Project, file: DiffFile, line: { old: number; new: number }) {
  const { path, change, status } = file;
  const own = join(project.dir, path);
  const hasLanded = !change.live && status !== 'deleted' && (await isAncestor(project, change.to, 'HEAD'));
  if (hasLanded && linkStats(own)?.isFile()) {
    const [since] = parsePatch(await patchToCheckout(project, change.to, path));
    return { file: own, line: followLine(since, line.new).line, isCopy: false };
  }
  const { text } = await patchOf(project, { ...change, paths: [path] }, WHOLE_FILE);
  const kinds = ['same', status === 'deleted' ? 'removed' : 'added'];
  const lines = parsePatch(redact(text)).flatMap((patch) => patch.lines.filter(({ kind }) => kinds.includes(kind)));
  const folder = join(project.evidenceDir, 'copy');
  const copy = join(folder, basename(path));
  makeEvidenceDir(project);
  mkdirSync(folder, { recursive: true });
  rmSync(copy, { force: true });
  writeFileSync(copy, lines.map((each) => `${each.text}\n`).join(''), { mode: 0o400 });
  return { file: copy, line: status === 'deleted' ? line.old : line.new, isCopy: true };
}

// Git's own colours, which pagers such as delta expect.
const COLOURS: [RegExp, number][] = [
  [/^(diff --git|index|--- |\+\+\+ )/, 1],
  [/^@@/, 36],
  [/^\+/, 32],
  [/^-/, 31],
];

/** As git gives it to a pager, but that no code in a file can drive the terminal. */
export async function patchForPager(project: Project, change: Comparison): Promise<string> {
  const { text } = await patchOf(project, change);
  const memory = `diff --git a/${fromRoot(project, MEMORY_FOLDER)}/`;
  const files = redact(text).split(/(?<=\n)(?=diff --git )/);
  const lines = files
    .filter((file) => !file.startsWith(memory))
    .flatMap((file) => file.replace(/\n$/, '').split(/\r?\n/));
  return lines.map((line) => `${coloured(visible(line))}\n`).join('');
}

function coloured(line: string): string {
  const [, code] = COLOURS.find(([pattern]) => pattern.test(line)) ?? [];
  return code && !process.env.NO_COLOR ? `\x1b[${code}m${line}\x1b[m` : line;
}
