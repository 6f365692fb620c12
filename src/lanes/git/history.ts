// The branch's history: the commits of steps, patches and tags.

import { UsageError } from '../../base/errors.ts';
import type { Project } from '../../base/project.ts';
import { redact } from '../../base/secrets/redact.ts';
import { oneLine } from '../../base/text.ts';
import { askGit, fields, git, lines, remembering, SIGNING_MS, tryGit } from './git.ts';
import { resolveCommit } from './repository.ts';
import type { Difference } from './trees.ts';

/** The user's settings could put a signature's check into the output. */
const log = (root: string, args: string[]): Promise<string> => git(root, ['log', '--no-show-signature', ...args, '--']);

export const STEP_TRAILER = 'Pitwall-Step';
export const REWIND_TRAILER = 'Pitwall-Rewind';
/** The card's title, in a commit that carries no plan to show it. */
export const CARD_TRAILER = 'Pitwall-Card';

const MAX_JUDGED_MB = 64;

/** Hooks such as commitlint's refuse a trailer of over 100 characters. */
export const titleForTrailer = (title: string): string => oneLine(redact(title), 80);

export const cardTitleIn = async ({ root }: Project, commit: string): Promise<string | undefined> =>
  new RegExp(`^\\s*${CARD_TRAILER}: (.+)$`, 'm').exec(await log(root, ['-1', '--format=%B', commit]))?.[1];

export const subjectOf = ({ root }: Project, commit: string): Promise<string> =>
  log(root, ['-1', '--format=%s', commit]);

export const branchesWith = async ({ root }: Project, commit: string): Promise<string[]> =>
  lines(await git(root, ['for-each-ref', '--format=%(refname:short)', '--contains', commit, 'refs/heads']));

/** The commits that landed a step since it was last rewound, newest first. */
export async function commitsOfStep(project: Project, id: string, revisions: string[]): Promise<string[]> {
  return (await stepCommitsIn(project, revisions, id)).get(id) ?? [];
}

/** The same for every step whose ID starts with `stem`. */
export async function stepCommitsIn(project: Project, revisions: string[], stem = ''): Promise<Map<string, string[]>> {
  const [landed = '', rewound = ''] = [STEP_TRAILER, REWIND_TRAILER].map((key) => `${key}: ${project.prefix}`);
  const query = ['-z', '-F', `--grep=${landed}${stem}`, `--grep=${rewound}${stem}`];
  const [commits, closed] = [new Map<string, string[]>(), new Set<string>()];
  for (const entry of fields(await log(project.root, [...query, '--format=%H%n%B', ...revisions]))) {
    // A squash or a hook can leave the trailer anywhere in a message.
    const [commit = '', ...message] = lines(entry).map((line) => line.trim());
    const idsAfter = (lead: string) =>
      new Set(message.filter((line) => line.startsWith(lead)).map((line) => line.slice(lead.length)));
    for (const id of idsAfter(rewound)) closed.add(id);
    for (const id of idsAfter(landed)) if (!closed.has(id)) commits.set(id, [...(commits.get(id) ?? []), commit]);
  }
  return commits;
}

/** What an amend or a rebase has made of a step's commit. Both keep the time at which it was authored. */
export async function findRewrite(project: Project, id: string, commit: string, range: string) {
  const timeOf = (each: string) => log(project.root, ['-1', '--format=%at', each]).catch(() => undefined);
  const [authored, [newest]] = await Promise.all([timeOf(commit), commitsOfStep(project, id, [range])]);
  return newest && authored === (await timeOf(newest)) ? newest : undefined;
}

/** Two projects in one repository may each have an S1. */
export const stepLabel = (project: Project, id: string): string => project.prefix + id;

/** Each judge of a candidate is shown the same one, and none judges a part of it. */
export const wholePatch = remembering(async (project, from: string, to: string) => {
  const { cut, stdout } = await diff(project, [from, to, '--'], MAX_JUDGED_MB * 2 ** 20);
  if (!cut) return stdout;
  throw new UsageError(
    `The diff is larger than the limit of ${MAX_JUDGED_MB} MB, so no judge can be given it. Split the card, or mark generated files \`-diff\` in .gitattributes.`,
  );
}, 1);

async function diff({ root }: Project, args: string[], maxBuffer: number) {
  const result = await tryGit(root, ['-c', 'core.quotePath=false', 'diff-tree', '-r', '-p', '-M', ...args], {
    maxBuffer,
  });
  if (!result.ok && !result.cut) throw new Error(`git diff-tree failed: ${result.stderr}`);
  return result;
}

export const recentSubjects = remembering(async ({ root }, tip: string) =>
  lines(await log(root, ['--no-merges', '-20', '--format=%s', tip])),
);

export async function recentMessages({ root }: Project, tip: string, count: number): Promise<string[]> {
  return fields(await log(root, ['--no-merges', '-z', `-${count}`, '--format=%B', tip]));
}

/** Whether a commit also landed other steps, as it does once the user has squashed them into one. */
export async function holdsOtherSteps(project: Project, commit: string): Promise<boolean> {
  const message = await log(project.root, ['-1', '--format=%B', commit]);
  const trailers = lines(message).filter((line) => line.trim().startsWith(`${STEP_TRAILER}: `));
  return new Set(trailers.map((line) => line.trim())).size > 1;
}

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

/** Annotated, and signed if the user's settings say so. No tag is ever moved. */
export async function makeTag(project: Project, name: string, commit: string, notes: string): Promise<void> {
  // Git takes such a line for the start of a signature, and shows nothing after it.
  const input = `${name}\n\n${redact(notes).replace(/^-----BEGIN /gm, ' $&')}\n`;
  if (await isTagged(project, name, commit, input)) return;
  await checkNewTag(project, name);
  // The default clean-up would take Markdown's headings for comments.
  const command = ['tag', '--annotate', '--cleanup=whitespace', '--file=-', '--', name, commit];
  await git(project.root, command, { input, timeout: SIGNING_MS });
}

/** Whether this very tag was made before a crash. Someone else's on the same commit lacks the notes. */
async function isTagged(project: Project, name: string, commit: string, message: string): Promise<boolean> {
  const ref = `refs/tags/${name}`;
  if ((await resolveCommit(project, ref)) !== commit) return false;
  // A lightweight tag has no object.
  const object = await askGit(project.root, ['cat-file', 'tag', ref]);
  const cleaned = await git(project.root, ['stripspace'], { input: message });
  return object?.includes(`\n\n${cleaned.trimEnd()}`) ?? false;
}

/** What a release of `commit` would bring, newest first. */
export async function sinceLastTag({ dir }: Project, commit: string): Promise<{ tag?: string; commits: string[] }> {
  const tag = await askGit(dir, ['describe', '--tags', '--abbrev=0', commit]);
  const range = tag ? `refs/tags/${tag}..${commit}` : commit;
  const log = await git(dir, ['log', '--no-show-signature', '--format=%h %s', range, '--', '.']);
  return { tag, commits: lines(log) };
}

/** The lines of a file's new side that are new, from 1. One that was only indented anew is not. */
export async function changedLines(project: Project, { oldBlob, newBlob, addedLines }: Difference): Promise<number[]> {
  const from = (first: number, length: number) => Array.from({ length }, (_, at) => first + at);
  if (!oldBlob || !newBlob) return from(1, addedLines);
  const plain = ['--no-color', '--no-ext-diff', '--no-textconv', '--inter-hunk-context=0'];
  const patch = await git(project.root, ['diff', ...plain, '--unified=0', '--ignore-all-space', oldBlob, newBlob]);
  const hunks = [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)];
  return hunks.flatMap(([, first, length = 1]) => from(Number(first), Number(length)));
}
