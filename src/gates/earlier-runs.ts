// What the tests of each gate did in clean lanes, so that a step is compared with its base without running that again.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../base/digest.ts';
import { readJson, writeJson } from '../base/files/evidence-files.ts';
import { namesIn } from '../base/files/files.ts';
import { MEMORY_FOLDER, type Project } from '../base/project.ts';
import { fields, git } from '../lanes/git/git.ts';
import { remembering } from '../lanes/git/remember.ts';
import type { TestReport } from '../runners/report.ts';

/** With no `tests`, the gate said nothing of any. */
export interface EarlierRun {
  exitedZero: boolean;
  tests?: TestReport;
}

const MAX_KEPT = 500;

const folderOf = ({ evidenceDir }: Project): string => join(evidenceDir, 'tests');

/** The same for two trees or commits that differ in nothing but memory. */
export const codeDigest = remembering(async ({ root, prefix }, tree: string) => {
  const folders = [...prefix.matchAll(/\//g)].map(({ index }) => prefix.slice(0, index + 1));
  const entries = fields(await git(root, ['ls-tree', '-z', tree, '--', '.', ...folders]));
  return digestOf(entries.filter((entry) => !entry.endsWith(`\t${prefix}${MEMORY_FOLDER}`)));
});

const fileOf = async (project: Project, tree: string, command: string): Promise<string> =>
  join(folderOf(project), `${digestOf([await codeDigest(project, tree), command])}.json`);

export const earlierRun = async (project: Project, tree: string, command: string): Promise<EarlierRun | undefined> =>
  readJson(await fileOf(project, tree, command));

export async function keepRun(project: Project, tree: string, command: string, run: EarlierRun): Promise<void> {
  mkdirSync(folderOf(project), { recursive: true });
  writeJson(await fileOf(project, tree, command), run);
}

export function pruneEarlierRuns(project: Project): void {
  const files = namesIn(folderOf(project)).map((name) => join(folderOf(project), name));
  const dated = files.map((file) => ({ file, at: statSync(file).mtimeMs })).sort((a, b) => b.at - a.at);
  for (const { file } of dated.slice(MAX_KEPT)) rmSync(file, { force: true });
}
