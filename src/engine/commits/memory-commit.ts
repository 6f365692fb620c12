// A commit that carries the memory files, as a landing and a rewind both make.
import { editedText } from '../../base/files/files.ts';
import { decisionsPath, type Project, stepsPath } from '../../base/project.ts';
import { redact } from '../../base/secrets/redact.ts';
import type { Config } from '../../config/types.ts';
import { committablePath } from '../../lanes/checkout/checkout.ts';
import { commitLane, stageFiles } from '../../lanes/commit.ts';
import { withoutLeaks } from '../../verify/scan.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Messages } from './commit-message.ts';
import { hookRunner } from './hooks.ts';

/** The memory files as the commit is to hold them, by their path from the top of the repository. */
export async function memoryToCommit(project: Project, config: Config, editSteps: (text: string) => string) {
  if (!config.commitMemory) return new Map<string, string>();
  const [steps, decisions] = await Promise.all(
    [stepsPath, decisionsPath].map((file) => committablePath(project, file(project))),
  );
  const texts = new Map<string, string>();
  if (steps) texts.set(steps, editedText(stepsPath(project), editSteps));
  if (decisions)
    texts.set(
      decisions,
      editedText(decisionsPath(project), (text) => text),
    );
  return texts;
}

/** Commits a lane that has just been readied, with the first of the messages that the hooks accept. */
export async function commitWithMemory(
  workspace: Workspace,
  [message, ...others]: Messages,
  memory: Map<string, string>,
  merged?: string,
) {
  const { lane } = workspace;
  // The user's own files stay as they wrote them.
  const staged = new Map<string, string>();
  for (const [path, text] of memory)
    staged.set(path, await withoutLeaks(lane.project, lane.notes.base ?? 'HEAD', text));
  await stageFiles(lane, staged);
  const commitAs = (text: string) => commitLane(lane, redact(text), hookRunner(workspace), merged);
  let result = await commitAs(message);
  for (const other of others) {
    if ('commit' in result || result.refusal?.hook !== 'commit-msg') break;
    result = await commitAs(other);
  }
  await workspace.tidy();
  return result;
}
