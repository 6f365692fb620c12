// The steps of `init`, whether they are asked in plain lines or on the screen.
import { join } from 'node:path';
import type { Confirm } from '../base/offer.ts';
import { MEMORY_FOLDER } from '../base/project.ts';
import { findRepository } from '../lanes/repository.ts';
import { isEmptyAndUncommitted, startRepository } from './new-repository.ts';
import { describeProposal, propose } from './proposal.ts';
import { missingFiles, scaffold } from './scaffold.ts';

/** Gives the files that it wrote and what is left to mend, or nothing after a no. */
export async function initialise(
  dir: string,
  confirm: Confirm,
): Promise<{ written: string[]; notes: string[] } | undefined> {
  if (await isEmptyAndUncommitted(dir)) {
    const agreed = await confirm({
      title: 'A new project',
      text: `${dir} is empty. Pitwall lands each step as a commit, so it needs a git repository.`,
      action: 'Run git init and make an empty first commit',
    });
    if (!agreed) return undefined;
    await startRepository(dir);
  }
  await findRepository(dir);
  const memoryDir = join(dir, MEMORY_FOLDER);
  const missing = missingFiles(memoryDir);
  if (missing.length === 0) return { written: [], notes: [] };

  const proposal = missing.includes('config.yaml') ? await propose(dir) : undefined;
  const notes = proposal?.notes ?? [];
  const agreed = await confirm({
    title: 'Settings',
    text: `The plan, its decisions and the settings are plain files in ${memoryDir}/. You can edit them afterwards.`,
    facts: proposal && describeProposal(proposal),
    notes,
    action: `Write ${MEMORY_FOLDER}/ here`,
  });
  return agreed ? { written: scaffold(memoryDir, proposal?.settings ?? {}), notes } : undefined;
}
