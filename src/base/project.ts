import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export const MEMORY_FOLDER = '.pitwall';

/** Where one project's files are. All paths are real and absolute. */
export interface Project {
  /** The folder that holds `.pitwall/`. */
  dir: string;
  /** `.pitwall/` itself. */
  memoryDir: string;
  /** The top of the user's checkout. */
  root: string;
  /** `dir` as seen from `root`, with a closing slash; empty unless the project is a subfolder. */
  prefix: string;
  /** The git directory that holds the checkout's objects and refs. */
  commonDir: string;
  /** Names this project's refs, lock, socket and evidence. Made from the real path of `.pitwall/`. */
  key: string;
  /** Logs, and Main's notes on the lanes. Nothing in it is memory. */
  evidenceDir: string;
  /** The lanes' files. */
  lanesDir: string;
}

export const runDir = (project: Project, runId: string): string => join(project.evidenceDir, 'runs', runId);

/** A file for each Job on a cluster that has yet to be deleted. */
export const podsDir = (project: Project): string => join(project.evidenceDir, 'pods');

export const userConfigPath = (): string => join(baseFolder('XDG_CONFIG_HOME', '.config'), 'pitwall', 'config.yaml');

export const userStateDir = (): string => join(baseFolder('XDG_STATE_HOME', '.local/state'), 'pitwall');

function baseFolder(variable: string, underHome: string): string {
  const folder = process.env[variable];
  // The XDG specification says to ignore a relative path.
  return folder && isAbsolute(folder) ? folder : join(homedir(), underHome);
}

/** Logs can hold anything, so only the user may read them. */
export function makeEvidenceDir({ evidenceDir }: Project): void {
  mkdirSync(evidenceDir, { recursive: true, mode: 0o700 });
}

export type MemoryFolder = Pick<Project, 'memoryDir'>;

export const stepsPath = ({ memoryDir }: MemoryFolder): string => join(memoryDir, 'STEPS.md');

export const statePath = ({ memoryDir }: MemoryFolder): string => join(memoryDir, 'STATE.yaml');

export const decisionsPath = ({ memoryDir }: MemoryFolder): string => join(memoryDir, 'DECISIONS.md');
