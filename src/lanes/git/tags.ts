import { UsageError } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { redact } from '../../base/secrets/redact.ts';
import { askGit, git, lines } from './git.ts';
import { resolveCommit } from './repository.ts';

const SIGNING_MS = 120_000;
const MAX_COMMITS = 500;

/** The next minor version after the highest tag that is a version. */
export async function nextVersion({ root }: Project): Promise<string> {
  const versions = lines(await git(root, ['tag', '--list'])).flatMap((tag) => {
    const [, prefix, major, minor] = /^(v?)(\d+)\.(\d+)\.\d+$/.exec(tag) ?? [];
    return major ? { prefix, major: Number(major), minor: Number(minor) } : [];
  });
  const [highest] = versions.sort((a, b) => b.major - a.major || b.minor - a.minor);
  const { prefix = 'v', major = 0, minor = 0 } = highest ?? {};
  return `${prefix}${major}.${minor + 1}.0`;
}

export async function checkNewTag(project: Project, name: string): Promise<void> {
  if (name.startsWith('-') || (await askGit(project.root, ['check-ref-format', `refs/tags/${name}`])) === undefined)
    throw new UsageError(`Git does not accept "${name}" as a tag. Use a name such as v1.2.0.`);
  if (await resolveCommit(project, `refs/tags/${name}`)) throw new UsageError(`The tag ${name} exists. Name another.`);
}

/** Annotated, and signed if the Human's settings say so. No tag is ever moved. */
export async function makeTag(project: Project, name: string, commit: string, notes: string): Promise<void> {
  if ((await resolveCommit(project, `refs/tags/${name}`)) === commit) return;
  // Git takes such a line for the start of a signature, and shows nothing after it.
  const input = `${name}\n\n${redact(notes).replace(/^-----BEGIN /gm, ' $&')}\n`;
  // The default clean-up would take Markdown's headings for comments.
  const command = ['tag', '--annotate', '--cleanup=whitespace', '--file=-', '--', name, commit];
  await git(project.root, command, { input, timeout: SIGNING_MS });
}

/** What a release of `commit` would bring, newest first. */
export async function sinceLastTag({ dir }: Project, commit: string): Promise<{ tag?: string; commits: string[] }> {
  const tag = await askGit(dir, ['describe', '--tags', '--abbrev=0', commit]);
  const range = tag ? `refs/tags/${tag}..${commit}` : commit;
  const log = await git(dir, ['log', '--no-show-signature', `-${MAX_COMMITS}`, '--format=%h %s', range, '--', '.']);
  return { tag, commits: lines(log) };
}
