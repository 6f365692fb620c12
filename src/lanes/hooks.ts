import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Project } from '../base/project.ts';
import { git, lines } from './git.ts';

const JUDGES = ['pre-commit', 'commit-msg'] as const;

export interface Refusal {
  hook: string;
  code: number;
}

/** A relative `core.hooksPath` means the checkout's folder: the lane's copy may be missing, or a worker's work. */
export async function hooksFolder({ root }: Project): Promise<string> {
  return resolve(root, await git(root, ['rev-parse', '--git-path', 'hooks'], { hooks: true }));
}

/** The repository's hooks that judge a commit. Git skips one that is not executable. */
export async function judgingHooks(project: Project) {
  const folder = await hooksFolder(project);
  return JUDGES.map((name) => ({ name, file: join(folder, name) }))
    .filter(({ file }) => existsSync(file))
    .map((hook) => ({ ...hook, executable: (statSync(hook.file).mode & 0o111) !== 0 }));
}

/** Git's exit status does not say which hook refused; its trace does. */
export function refusalIn(trace: string): Refusal | undefined {
  const events = lines(trace).flatMap(parseEvent);
  const own = events.filter(({ sid }) => sid === events[0]?.sid);
  for (const { hook_name: hook, child_id } of own) {
    const code = hook && own.find((each) => each.event === 'child_exit' && each.child_id === child_id)?.code;
    if (code) return { hook, code };
  }
  return undefined;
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
