import { statSync } from 'node:fs';
import { FileError } from '../base/errors.ts';
import { readUserFile } from '../base/files.ts';
import type { Project } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { configSources, loadConfig } from '../config/load.ts';
import { HARNESS_NAMES } from '../harness/registry.ts';
import { statePath, stepsPath } from '../memory/paths.ts';
import { readState } from '../memory/state-file.ts';
import { parsePlan } from '../memory/steps.ts';
import type { Files } from '../policy/files.ts';

export type { Files };

const cachedPlan = cachedByStat(
  (project) => [stepsPath(project)],
  (project) => parsePlan(readUserFile(stepsPath(project)) ?? '', stepsPath(project)),
);
const cachedConfig = cachedByStat(
  ({ memoryDir }) => configSources(memoryDir),
  ({ memoryDir }) => loadConfig(memoryDir, HARNESS_NAMES),
);
export const currentState = cachedByStat((project) => [statePath(project)], readState);

/** The files as they are now. Cheap to call often: a part that has not changed is the same object as before. */
export function readFiles(project: Project): Files {
  const files = { plan: cachedPlan(project), state: currentState(project), config: cachedConfig(project) };
  checkProfiles(project, files);
  return files;
}

function checkProfiles(project: Project, { plan, config }: Files): void {
  for (const { id, profile, status } of plan.cards) {
    if (status !== 'open' || !profile || config.profiles.has(profile.name)) continue;
    const cause = `${id} names the unknown profile "${profile.name}". The profiles are ${listOf([...config.profiles.keys()], 20)}.`;
    throw new FileError({ file: stepsPath(project), line: profile.line, cause });
  }
}

// File times tick coarsely, so two saves close together can leave the same stamp.
const SETTLED_MS = 20;

function cachedByStat<Value>(sources: (project: Project) => string[], read: (project: Project) => Value) {
  let last: { stamp: string; value: Value } | undefined;
  return (project: Project): Value => {
    const stats = sources(project).map((path) => statSync(path, { throwIfNoEntry: false }));
    const stamp = [
      project.memoryDir,
      ...stats.map((stat) => stat && `${stat.ino} ${stat.size} ${stat.ctimeMs}`),
    ].join();
    if (last?.stamp === stamp) return last.value;
    const fresh = stats.some((stat) => stat && Math.abs(Date.now() - stat.ctimeMs) < SETTLED_MS);
    last = { stamp: fresh ? '' : stamp, value: read(project) };
    return last.value;
  };
}
