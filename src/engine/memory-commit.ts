// A commit that carries the memory files, as a landing and a rewind both make.
import { readUserFile } from '../base/files.ts';
import type { Project } from '../base/project.ts';
import type { Config } from '../config/types.ts';
import { endRun } from '../harness/processes.ts';
import { redact } from '../harness/secrets.ts';
import { committablePath } from '../lanes/checkout.ts';
import { type CommitResult, commitLane } from '../lanes/commit.ts';
import { dropGateOutput } from '../lanes/ignored.ts';
import { decisionsPath, stepsPath } from '../memory/paths.ts';
import { type Site, siteEnv, uniqueName } from '../verify/site.ts';

/** The memory files as the commit is to hold them, by their path from the top of the repository. */
export async function memoryToCommit(
  project: Project,
  config: Config,
  editSteps: (text: string) => string,
): Promise<Map<string, string>> {
  if (!config.commitMemory) return new Map();
  const [steps, decisions] = await Promise.all(
    [stepsPath, decisionsPath].map((file) => committablePath(project, file(project))),
  );
  const texts = new Map<string, string>();
  if (steps) texts.set(steps, editSteps(readUserFile(stepsPath(project)) ?? ''));
  if (decisions) texts.set(decisions, readUserFile(decisionsPath(project)) ?? '');
  return texts;
}

/** Commits a lane that has just been readied, and ends whatever the hooks leave running. */
export async function commitWithMemory(site: Site, message: string, extra: Map<string, string>): Promise<CommitResult> {
  const mark = `commit.${uniqueName()}`;
  const env = { ...siteEnv(site), PITWALL_RUN: mark };
  const result = await commitLane(site.lane, { message, extra, env, timeoutMs: site.config.limits.gate });
  await Promise.all([endRun(mark), dropGateOutput(site.lane)]);
  return 'commit' in result ? result : { ...result, output: redact(result.output) };
}
