// Nothing runs for a project until this user has said yes to this copy of it.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { Project } from '../base/project.ts';
import { isKnownToGit, isOnRecord, recordTrust } from '../trust/record.ts';
import { currentState, whileReadable } from './files.ts';
import { followJournal } from './journal.ts';
import { lockPath } from './lock.ts';
import { evidenceDirOf, keyOf, openProject } from './open.ts';

const NOT_TRUSTED = 'You have not trusted this copy of the project, so nothing runs for it.';
const HOW_TO_TRUST = '`pitwall trust` shows what it would run, and asks for your yes.';

export async function openTrusted(cwd: string): Promise<Project> {
  const project = await openProject(cwd);
  requireTrust(project);
  return project;
}

export function requireTrust(project: Project): void {
  if (!isTrusted(project)) throw new UsageError(`${NOT_TRUSTED} ${HOW_TO_TRUST}`);
}

export function isTrusted(project: Project): boolean {
  if (isOnRecord(project)) return true;
  if (!hasRunHere(project)) return false;
  try {
    recordTrust(project);
  } catch {
    // It still counts for as long as the journal lasts.
  }
  return true;
}

/** Only the journal is believed, since all else can come in an archive. One from before this copy was made is another's. */
function hasRunHere(project: Project): boolean {
  if (!existsSync(join(project.commonDir, 'pitwall'))) return false;
  const { birthtimeMs, ctimeMs } = statSync(join(project.commonDir, 'pitwall'));
  const isOfThisCopy = (at: number | undefined) => at !== undefined && at >= Math.floor(birthtimeMs || ctimeMs);
  if (isOfThisCopy(workTimes(project, project.key).at(-1))) return true;
  // It may have moved since. That is only the word of STATE.yaml, so the whole journal has to fit.
  const oldPath = whileReadable(() => currentState(project).project);
  if (!oldPath || existsSync(oldPath) || !isKnownToGit(project)) return false;
  return isOfThisCopy(workTimes(project, keyOf(oldPath))[0]);
}

/** When an engine worked under this key. Commands that need no trust write to the journal too. */
function workTimes(project: Project, key: string): number[] {
  const then = { ...project, key, evidenceDir: evidenceDirOf(key) };
  if (!existsSync(lockPath(then)) || !existsSync(then.evidenceDir)) return [];
  const entries = followJournal(then, 'start')();
  return entries.filter(({ type }) => ['opened', 'gate-started', 'run-started'].includes(type)).map(({ at }) => at);
}
