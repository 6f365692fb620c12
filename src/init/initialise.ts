// The steps of `init`, whether they are asked in plain lines or on the screen.
import { mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../base/errors.ts';
import { writeAtomic } from '../base/files/files.ts';
import { linkStats } from '../base/files/paths.ts';
import type { Confirm } from '../base/offer.ts';
import { readTemplate, schemaPath, shippedSchema } from '../base/package.ts';
import { MEMORY_FOLDER } from '../base/project.ts';
import { askGit, git } from '../lanes/git/git.ts';
import { identityProblem } from '../lanes/git/preflight.ts';
import { findRepository } from '../lanes/git/repository.ts';
import { projectAt } from '../project/open.ts';
import { isTrusted } from '../project/trust.ts';
import { trustOffer, whatWouldRun } from '../trust/offer.ts';
import { recordTrust } from '../trust/record.ts';
import { Draft } from './draft.ts';
import { propose } from './proposal.ts';

/** A yes also trusts the project. Gives the files that it wrote and what else it did, or nothing after a no. */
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

  const draft = missing.includes('config.yaml') ? new Draft(await propose(dir), memoryDir) : undefined;
  const nameless = await identityProblem({ root: dir });
  const offer = {
    title: 'Settings',
    text: `The plan, its decisions and the settings are plain files in ${memoryDir}/. You can edit them afterwards. A yes also trusts this project to run its commands.`,
    facts: trusted ? [] : await whatWouldRun(project),
    notes: nameless ? [`${nameless.text} ${nameless.fix}`] : [],
    action: `Write ${MEMORY_FOLDER}/ here`,
  };
  if (!(await confirm(draft?.offeredIn(offer) ?? offer))) return undefined;
  const written = scaffold(memoryDir, draft?.text);
  if (!trusted) recordTrust(project);
  return { written, notes: [] };
}

// What a file manager or an editor leaves in a folder that it has only opened.
const LITTER = ['.git', '.DS_Store', '.idea', '.vscode', 'Thumbs.db', 'desktop.ini'];

/** Only here may Pitwall make the first commit: which of their files belong in one is for the user to say. */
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

const FILES = ['STEPS.md', 'DECISIONS.md', 'config.yaml', '.gitignore'];

function missingFiles(memoryDir: string): string[] {
  const isThere = (name: string) => linkStats(join(memoryDir, name));
  return orRefuse(memoryDir, () => FILES.filter((name) => !isThere(name)));
}

/** Writes the files that are missing, and returns their names. */
function scaffold(memoryDir: string, settings: string | undefined): string[] {
  const missing = missingFiles(memoryDir);
  orRefuse(memoryDir, () => mkdirSync(memoryDir, { recursive: true }));
  for (const name of missing)
    writeAtomic(join(memoryDir, name), (name === 'config.yaml' ? settings : undefined) ?? readTemplate(name));
  if (missing.includes('config.yaml')) {
    mkdirSync(join(memoryDir, 'schemas'), { recursive: true });
    for (const name of ['config', 'profiles']) writeAtomic(join(memoryDir, schemaPath(name)), shippedSchema(name));
  }
  return missing;
}

function orRefuse<Value>(memoryDir: string, act: () => Value): Value {
  try {
    return act();
  } catch (error) {
    throw new UsageError(`${memoryDir} must be a folder that you can write to (${messageOf(error)}). Make it so.`);
  }
}
