import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readIfThere } from '../base/files.ts';
import { quotedForShell } from '../base/text.ts';
import { git, lines, withSettings } from './git.ts';
import { hooksFolder, type Refusal, refusalIn } from './hooks.ts';
import type { Lane } from './lane.ts';
import { bringBack } from './own-git.ts';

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

/** Commits the lane's index as the Human would: their name, hooks and signing. No branch moves. */
export async function commitLane(lane: Lane, message: string, run: HookRunner): Promise<CommitResult> {
  const trace = join(lane.home, 'commit-trace');
  writeFileSync(trace, '');
  const hooks = withSettings([`core.hooksPath=${await hooksFolder(lane.project)}`]);
  const commit = ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file', messageFile(lane, message)];
  const command = quotedForShell(['git', ...hooks, ...commit]);
  const output = await run(command, {
    GIT_TRACE2_EVENT: trace,
    GIT_REFLOG_ACTION: 'pitwall',
    GIT_TERMINAL_PROMPT: '0',
  });
  if (output !== undefined) return { refusal: refusalIn(readIfThere(trace) ?? ''), output };
  const [made = '', parent] = lines(await git(lane.dir, ['rev-parse', 'HEAD', 'HEAD^@']));
  await bringBack(lane, lane.notes.base ?? made, [made]);
  await lane.pin(made);
  return { commit: made, parent };
}

export function messageFile(lane: Lane, message: string): string {
  const file = join(lane.home, 'commit-message');
  writeFileSync(file, message);
  return file;
}
