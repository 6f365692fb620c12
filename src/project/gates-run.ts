// The project's gates that have been run here. The record lies in the git directory, where no stash or clean reaches it.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { union, without } from '../base/data.ts';
import { readJson } from '../base/files/evidence-files.ts';
import { writeAtomic } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import { configPath } from '../config/settings-file.ts';
import type { Config } from '../config/types.ts';
import type { GateResult } from '../policy/state/results.ts';

export const gatesRunPath = ({ commonDir, key }: Pick<Project, 'commonDir' | 'key'>): string =>
  join(commonDir, 'pitwall', `${key}.gates.json`);

export const gatesRun = (project: Project): string[] => readJson<string[]>(gatesRunPath(project)) ?? [];

/** A gate that cannot start has never checked anything, and mending it needs no yes. */
export function noteGatesRun(project: Project, config: Config, results: Pick<GateResult, 'command' | 'status'>[]) {
  const run = results.flatMap(({ command, status }) => (status === 'unusable' ? [] : command));
  const projects = [...config.gates, ...config.landGates].filter((command) => run.includes(command));
  const all = union(gatesRun(project), projects);
  const isFirst = !existsSync(gatesRunPath(project)) && existsSync(configPath(project.memoryDir));
  if (isFirst || all.length > gatesRun(project).length) save(project, all);
}

export const forgetGates = (project: Project, gates: string[]): void =>
  save(project, without(gatesRun(project), ...gates));

export function moveGatesRun(project: Project, oldKey: string): void {
  const old = gatesRunPath({ ...project, key: oldKey });
  if (existsSync(old)) renameSync(old, gatesRunPath(project));
}

function save(project: Project, gates: string[]): void {
  mkdirSync(dirname(gatesRunPath(project)), { recursive: true });
  writeAtomic(gatesRunPath(project), JSON.stringify(gates));
}
