import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readIfThere } from '../base/files.ts';
import type { Project } from '../base/project.ts';
import { git, lines, tryGit } from './git.ts';
import type { Lane } from './lane.ts';

export interface CommitRequest {
  message: string;
  /** Files to carry beside the lane's index, by their path from the top of the repository. */
  extra: Map<string, string>;
  env: Record<string, string>;
  timeoutMs: number;
}

export type CommitResult =
  | { commit: string }
  /** `hook` is absent when git itself failed, as it does when signing fails. */
  | { hook?: string; output: string };

/** Commits a freshly reset lane as the Human would: their name, hooks and signing. No branch moves. */
export async function commitLane(lane: Lane, { message, extra, env, timeoutMs }: CommitRequest): Promise<CommitResult> {
  for (const [path, text] of extra) {
    const file = join(lane.dir, path);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
    writeFileSync(file, text);
  }
  const full = ['-c', 'core.sparseCheckout=false'];
  if (extra.size > 0)
    await git(lane.dir, [...full, '-c', 'core.safecrlf=false', 'add', '--force', '--', ...extra.keys()]);
  const [trace, messageFile] = [join(lane.home, 'commit-trace'), join(lane.home, 'commit-message')];
  writeFileSync(trace, '');
  writeFileSync(messageFile, message);
  const commit = ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file', messageFile];
  const result = await tryGit(lane.dir, [...full, '-c', 'maintenance.auto=false', '-c', 'gc.auto=0', ...commit], {
    hooks: await hooksFolder(lane.project),
    env: { ...env, GIT_TRACE2_EVENT: trace },
    timeout: timeoutMs,
  });
  if (result.ok) return { commit: await git(lane.dir, ['rev-parse', 'HEAD']) };
  return { hook: refusingHook(readIfThere(trace) ?? ''), output: `${result.stdout}\n${result.stderr}`.trim() };
}

/** A relative `core.hooksPath` means the checkout's folder: the lane's copy may be missing, or a worker's work. */
export async function hooksFolder({ root }: Project): Promise<string> {
  return resolve(root, await git(root, ['rev-parse', '--git-path', 'hooks'], { hooks: true }));
}

export async function preCommitHook(project: Project): Promise<string | undefined> {
  const hook = join(await hooksFolder(project), 'pre-commit');
  return isExecutable(hook) ? hook : undefined;
}

export const isExecutable = (file: string): boolean =>
  ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o111) !== 0;

/** Git's exit status does not say which hook refused; its trace does. */
function refusingHook(trace: string): string | undefined {
  const events = lines(trace).flatMap(parseEvent);
  const own = events.filter(({ sid }) => sid === events[0]?.sid);
  const exitCode = (id?: number) => own.find((each) => each.event === 'child_exit' && each.child_id === id)?.code;
  return own.find(({ hook_name, child_id }) => hook_name && exitCode(child_id))?.hook_name;
}

function parseEvent(
  line: string,
): { event: string; sid: string; child_id?: number; hook_name?: string; code?: number }[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
