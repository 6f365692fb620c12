import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfThere } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import { quotedForShell } from '../base/text.ts';
import { BYTES, git, isSetToTrue, lines, SIGNING_MS, tryGit, withSettings } from './git/git.ts';
import { hooksFolder, type Refusal, refusalIn } from './git/hooks.ts';
import type { Lane } from './lane.ts';
import { bringBack, disarm, inOwn, ownGitDir } from './own-git.ts';

/** Runs a command at the top of the lane, and gives what it said if it failed. */
export type HookRunner = (command: string, env: Record<string, string>) => Promise<string | undefined>;

export interface Refused {
  /** Absent when git itself failed, as it does when signing fails, or when time ran out. */
  refusal?: Refusal;
  output: string;
}

export type CommitResult = { commit: string; parent?: string } | Refused;

/** Adds files to a freshly reset lane, by their path from the top of the repository. */
export async function stageFiles(lane: Lane, files: Map<string, string>): Promise<void> {
  for (const [path, text] of files) {
    const file = join(lane.dir, path);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
    writeFileSync(file, text);
  }
  if (files.size > 0) await git(lane.dir, ['-c', 'core.safecrlf=false', 'add', '--force', '--', ...files.keys()]);
}

/** Commits the lane's index as the user would: their name, hooks and signing. No branch moves. `merged` is a second parent. */
export async function commitLane(lane: Lane, message: string, run: HookRunner, merged?: string): Promise<CommitResult> {
  const trace = ownFile(lane, 'commit-trace', '');
  const hooks = withSettings([`core.hooksPath=${await hooksFolder(lane.project)}`]);
  const flags = ['--quiet', '--no-gpg-sign', '--allow-empty', '--cleanup=whitespace'];
  const command = quotedForShell(['git', ...hooks, 'commit', ...flags, '--file', messageFile(lane, message)]);
  const env = { GIT_TRACE2_EVENT: trace, GIT_REFLOG_ACTION: 'pitwall', GIT_TERMINAL_PROMPT: '0' };
  const output = await run(command, env);
  if (output !== undefined) return { refusal: refusalIn(readIfThere(trace) ?? ''), output };
  disarm(lane);
  const [unsigned = '', parent] = lines(await git(lane.dir, ['rev-parse', 'HEAD', 'HEAD^@'], { env: inOwn(lane) }));
  const [signs] = await Promise.all([
    isSetToTrue(lane.project.root, 'commit.gpgSign'),
    bringBack(lane, lane.notes.base ?? unsigned, [unsigned]),
  ]);
  const made = await finished(lane.project, unsigned, signs, [parent ?? '', ...(merged ? [merged] : [])]);
  if (!made.ok) return { output: made.stderr || 'Signing did not end.' };
  await lane.pin(made.stdout);
  return { commit: made.stdout, parent };
}

/** With all its parents, and signed if the user's settings say so: outside the sandbox, where the key is. */
async function finished({ root }: Project, commit: string, signs: boolean, parents: string[]) {
  if (!signs && parents.length < 2) return { ok: true, stdout: commit, stderr: '' };
  const text = await git(root, ['cat-file', 'commit', commit], { ...BYTES, exact: true });
  const input = Buffer.from(text.slice(text.indexOf('\n\n') + 2), 'latin1');
  const flags = [...(signs ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent])];
  return tryGit(root, ['commit-tree', ...flags, `${commit}^{tree}`], { input, timeout: SIGNING_MS });
}

export const messageFile = (lane: Lane, message: string): string => ownFile(lane, 'commit-message', message);

/** In the lane's git directory, where a hook in its sandbox can reach it. */
export function ownFile(lane: Lane, name: string, text: string): string {
  const file = join(ownGitDir(lane), name);
  rmSync(file, { force: true });
  writeFileSync(file, text, { flag: 'wx' });
  return file;
}
