// The steps of `init`, whether they are asked in plain lines or on the screen.
import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../base/errors.ts';
import type { Confirm } from '../base/offer.ts';
import { MEMORY_FOLDER } from '../base/project.ts';
import { askGit, git } from '../lanes/git/git.ts';
import { identityProblem } from '../lanes/git/preflight.ts';
import { findRepository } from '../lanes/git/repository.ts';
import { projectAt } from '../project/open.ts';
import { isTrusted } from '../project/trust.ts';
import { trustOffer, whatWouldRun } from '../trust/offer.ts';
import { recordTrust } from '../trust/record.ts';
import { describeProposal, propose } from './proposal.ts';
import { missingFiles, scaffold } from './scaffold.ts';

/** A yes also trusts the project. Gives the files that it wrote and what is left to mend, or nothing after a no. */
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
  const project = projectAt(realpathSync(dir), await findRepository(dir));
  const memoryDir = join(dir, MEMORY_FOLDER);
  const missing = missingFiles(memoryDir);
  const trusted = isTrusted(project);
  if (missing.length === 0) {
    if (trusted) return { written: [], notes: [] };
    if (!(await confirm(await trustOffer(project)))) return undefined;
    recordTrust(project);
    return { written: [], notes: ['You now trust this copy of the project.'] };
  }

  const proposal = missing.includes('config.yaml') ? await propose(dir) : undefined;
  const notes = proposal?.notes ?? [];
  const agreed = await confirm({
    title: 'Settings',
    text: `The plan, its decisions and the settings are plain files in ${memoryDir}/. You can edit them afterwards. A yes also trusts this project to run its commands.`,
    facts: [...(proposal ? describeProposal(proposal) : []), ...(trusted ? [] : await whatWouldRun(project))],
    notes,
    action: `Write ${MEMORY_FOLDER}/ here`,
  });
  if (!agreed) return undefined;
  const written = scaffold(memoryDir, proposal?.settings ?? {});
  if (!trusted) recordTrust(project);
  return { written, notes };
}

// What a file manager or an editor leaves in a folder that it has only opened.
const LITTER = ['.git', '.DS_Store', '.idea', '.vscode', 'Thumbs.db', 'desktop.ini'];

/** Only here may Pitwall make the first commit: which of their files belong in one is for the Human to say. */
async function isEmptyAndUncommitted(dir: string): Promise<boolean> {
  if (!readdirSync(dir).every((name) => LITTER.includes(name))) return false;
  const [hasGit, head, prefix] = await Promise.all([
    askGit(dir, ['--version']),
    askGit(dir, ['rev-parse', '--verify', '--quiet', 'HEAD']),
    askGit(dir, ['rev-parse', '--show-prefix']),
  ]);
  return hasGit !== undefined && !head && !prefix;
}

async function startRepository(dir: string): Promise<void> {
  const problem = await identityProblem({ root: dir });
  if (problem) throw new UsageError(`${problem.text} ${problem.fix}`);
  await git(dir, ['init', '--quiet']);
  await git(dir, ['commit', '--quiet', '--allow-empty', '--only', '--message', 'Start the project']);
}
