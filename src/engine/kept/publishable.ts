// The commit that a ref may point at for some kept work: that work itself, or a copy without its secrets.
import type { Project } from '../../base/project.ts';
import { redact } from '../../base/secrets/redact.ts';
import { git, lines } from '../../lanes/git/git.ts';
import { resolveTree } from '../../lanes/git/repository.ts';
import { type Change, changesBetween, graft } from '../../lanes/git/trees.ts';
import { keepExact } from '../../lanes/refs/exact.ts';
import { commitTree } from '../../lanes/refs/refs.ts';
import { type Leak, leaksIn, withoutLeaks } from '../../verify/leaks.ts';
import { scanChanges } from '../../verify/scan.ts';

const LEFT_OUT = 'Pitwall left this file out, since it holds a secret.\n';

/** A tree as a commit on the base, so that its own changes can be shown or applied later. */
export async function publishableTree(project: Project, base: string, tree: string, subject: string): Promise<string> {
  const said = redact(subject);
  const [commit, leaks] = await Promise.all([commitTree(project, tree, base, said), leaksOf(project, base, tree)]);
  if (leaks.length === 0) return commit;
  return commitTree(project, await scrubbed(project, tree, leaks), base, await keepExact(project, commit, said));
}

/** A commit with its history. If any of that adds a secret, the copy is one commit on the base. */
export async function publishableCommit(project: Project, base: string, commit: string): Promise<string> {
  if (!(await historyLeaks(project, base, commit))) return commit;
  const [tree, subject] = await Promise.all([resolveTree(project, commit), show(project, commit, '%s')]);
  const copy = await scrubbed(project, tree, await leaksOf(project, base, tree));
  return commitTree(project, copy, base, await keepExact(project, commit, redact(subject)));
}

const leaksOf = async (project: Project, base: string, tree: string, from = base): Promise<Leak[]> =>
  leaksIn(project, base, await changesBetween(project, from, tree));

const show = ({ root }: Project, commit: string, format: string): Promise<string> =>
  git(root, ['log', '-1', '--no-show-signature', `--format=${format}`, commit, '--']);

async function historyLeaks(project: Project, base: string, tip: string): Promise<boolean> {
  const query = ['rev-list', '--parents', tip, '--not', base, '--branches', '--tags', '--remotes', '--'];
  for (const line of lines(await git(project.root, query))) {
    const [commit = '', parent = base] = line.split(' ');
    const message = await show(project, commit, '%B');
    if ((await withoutLeaks(project, base, message)) !== message) return true;
    if ((await leaksOf(project, base, commit, parent)).length > 0) return true;
  }
  return false;
}

async function scrubbed(project: Project, tree: string, leaks: Leak[]): Promise<string> {
  const leakOf = new Map(leaks.map((leak) => [leak.change, leak]));
  const changes: Change[] = [];
  for await (const { change, after } of scanChanges(project, [...leakOf.keys()])) {
    const [, mode, blob = '', name = ''] = /^(\d+) (\w+)\t(.*)$/s.exec(change.entry) ?? [];
    const values = [...(leakOf.get(change)?.inText.keys() ?? [])];
    const text = after.text !== undefined && !after.hasNul && values.every((value) => after.text?.includes(value));
    const input = text ? redact(after.text ?? '') : LEFT_OUT;
    const copy = values.length > 0 ? await git(project.root, ['hash-object', '-w', '--stdin'], { input }) : blob;
    const safeName = Buffer.from(redact(Buffer.from(name, 'latin1').toString())).toString('latin1');
    changes.push(
      { ...change, entry: `0 ${'0'.repeat(blob.length)}\t${name}` },
      { ...change, entry: `${mode} ${copy}\t${safeName}` },
    );
  }
  return graft(project, tree, changes);
}
