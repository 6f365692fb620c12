import { existsSync, readlinkSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Project } from '../base/project.ts';
import { commandLineOf, processSource } from '../exec/process-table.ts';
import { locksOfUnfinishedMove, takeBackMove } from '../lanes/take-back.ts';

// Editors and shell prompts take the index's lock for a moment, and not all of them are git.
const MOMENT_MS = 500;

/** Takes back a move of the branch that was cut short, and clears the locks that its git left. Needs the turn to land. */
export async function mendCheckout(project: Project): Promise<void> {
  const locks = await locksOfUnfinishedMove(project);
  if (!locks) return;
  if (locks.some((lock) => existsSync(lock))) {
    await sleep(MOMENT_MS);
    if (!isGitAtWork(project)) for (const lock of locks) rmSync(lock, { force: true });
  }
  await takeBackMove(project);
}

/** A lock does not say whose it is, and `git commit -a` holds one for as long as its editor is open. */
function isGitAtWork({ root }: Project): boolean {
  return processSource.list().some(({ pid }) => {
    const [program = ''] = commandLineOf(pid).split(/[\0 ]/);
    return basename(program) === 'git' && (folderOf(pid) ?? root) === root;
  });
}

/** Git works from the top of its checkout. Only Linux tells where a process is. */
function folderOf(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return process.platform === 'linux' ? '' : undefined;
  }
}
