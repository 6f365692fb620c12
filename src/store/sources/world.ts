import { shallow } from 'zustand/vanilla/shallow';
import { messageOf } from '../../base/errors.ts';
import { readUserFile } from '../../base/files/files.ts';
import { lastCall } from '../../base/last-call.ts';
import { decisionsPath, type Project } from '../../base/project.ts';
import { type DecisionEntry, parseDecisions } from '../../memory/decisions.ts';
import type { ProjectState } from '../../policy/context.ts';
import { type Status, statusOf } from '../../policy/status.ts';
import { readFiles } from '../../project/files.ts';
import { engineDied, isEngineUp } from '../../project/lock.ts';
import { isTrusted } from '../../project/trust.ts';
import { isOnRecord } from '../../trust/record.ts';

/** What the files and the lock say. Parts that have not changed keep their identity. */
export interface World {
  now: number;
  /** The last that could be read, and why there are no newer ones. */
  files: ProjectState;
  decisions: DecisionEntry[];
  problem?: unknown;
  engine: 'up' | 'down' | 'died';
  status: Status;
  trusted: boolean;
}

export function readWorld(project: Project, last?: World): World {
  const now = Date.now();
  const engine = engineOf(project);
  const { files, decisions, problem } = readMemory(project, last);
  const status = statusAt(files, engine === 'up', now - (now % 1000));
  // The journal is searched only once.
  const trusted = last ? last.trusted || isOnRecord(project) : isTrusted(project);
  return { now, files, decisions, problem, engine, status, trusted };
}

function engineOf(project: Project): World['engine'] {
  if (engineDied(project)) return 'died';
  return isEngineUp(project) ? 'up' : 'down';
}

function readMemory(project: Project, last?: World): Pick<World, 'files' | 'decisions' | 'problem'> {
  try {
    const path = decisionsPath(project);
    const files = readFiles(project);
    return {
      files: last && shallow(files, last.files) ? last.files : files,
      decisions: decisionsIn(readUserFile(path) ?? '', path),
    };
  } catch (problem) {
    if (!last) throw problem;
    return { files: last.files, decisions: last.decisions, problem };
  }
}

const statusAt = lastCall((files: ProjectState, engineUp: boolean, now: number) => statusOf(files, { engineUp, now }));

const decisionsIn = lastCall(parseDecisions);

export const differs = (a: World, b: World): boolean =>
  (['files', 'decisions', 'engine', 'trusted'] as const).some((part) => a[part] !== b[part]) ||
  messageOf(a.problem) !== messageOf(b.problem);
