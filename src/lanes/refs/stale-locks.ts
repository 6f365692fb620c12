// A lock does not say whose it is, and `git commit -a` holds one for as long as its editor is open.
import { existsSync, readlinkSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { orUndefined } from '../../base/errors.ts';
import { isWithin, linkStats, realOrFuturePath } from '../../base/files/paths.ts';
import type { Project } from '../../base/project.ts';
import { processSource, readCommandLine } from '../../exec/processes.ts';
import { checkoutGitDir } from '../checkout/checkout.ts';
import { git } from '../git/git.ts';
import { reftableLocks, usesReftable } from '../git/repository.ts';

// Editors and shell prompts take a lock for a moment, and not all of them are git.
const MOMENT_MS = 500;
const LOOK_EVERY_MS = 25;

/** For locks that only a git in the checkout takes. Git works from the top of its checkout. */
export async function clearCheckoutLocks({ root }: Project, locks: string[]): Promise<void> {
  const lasting = await thoseThatLast(locks);
  const isHere = (folder: string) => folder === root;
  if (lasting.length > 0 && !gitsAtWork().some(({ mayWorkIn }) => mayWorkIn(isHere))) remove(lasting);
}

/** A git in any worktree may hold these, and so may one that was only told where the repository is. */
export async function clearReftableLocks(project: Project): Promise<void> {
  if (!usesReftable(project)) return;
  const { root, commonDir } = project;
  const gitDirs = new Set([commonDir, await checkoutGitDir(project)]);
  const lasting = await thoseThatLast([...gitDirs].flatMap(reftableLocks));
  if (lasting.length === 0) return;
  const worktrees = (await git(root, ['worktree', 'list', '--porcelain'])).match(/(?<=^worktree ).*/gm) ?? [];
  const places = [root, commonDir, ...worktrees.map((folder) => realOrFuturePath(folder))];
  const isHere = (folder: string) => places.some((place) => isWithin(place, folder));
  if (!gitsAtWork().some(({ mayWorkIn, told }) => told.includes(commonDir) || mayWorkIn(isHere))) remove(lasting);
}

type Lock = ReturnType<typeof lockAt>;

async function thoseThatLast(files: string[]): Promise<Lock[]> {
  let locks = files.map(lockAt).filter(({ identity }) => identity);
  for (let waited = 0; locks.length > 0 && waited < MOMENT_MS; waited += LOOK_EVERY_MS) {
    await sleep(LOOK_EVERY_MS);
    locks = locks.filter(isUnchanged);
  }
  return locks;
}

function remove(locks: Lock[]): void {
  for (const lock of locks) if (isUnchanged(lock)) rmSync(lock.file, { force: true });
}

const isUnchanged = ({ file, identity }: Lock): boolean => lockAt(file).identity === identity;

/** Its identity tells a lock from the next one of the same name. */
function lockAt(file: string) {
  const stat = existsSync(file) ? linkStats(file) : undefined;
  return { file, identity: stat && `${stat.ino} ${stat.ctimeMs}` };
}

function gitsAtWork() {
  return processSource.list().flatMap(({ pid, environment = [] }) => {
    const command = readCommandLine(pid);
    const [program = ''] = command.split(/[\0 ]/);
    if (!/^git(-receive-pack)?$/.test(basename(program))) return [];
    const gitDir = environment.find((entry) => entry.startsWith('GIT_DIR=')) ?? '';
    const folder = orUndefined(() => readlinkSync(`/proc/${pid}/cwd`));
    return {
      /** Only Linux tells where a process is. Elsewhere it may be anywhere. */
      mayWorkIn: (isHere: (folder: string) => boolean) => (folder ? isHere(folder) : process.platform !== 'linux'),
      told: `${command} ${gitDir}`,
    };
  });
}
