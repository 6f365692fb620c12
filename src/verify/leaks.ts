// The secrets that a change or a text would add to the repository. What its base already holds is no leak.
import type { Project } from '../base/project.ts';
import { SecretSearch } from '../base/secrets/known.ts';
import { masked } from '../base/secrets/redact.ts';
import { lines, tryGit } from '../lanes/git/git.ts';
import type { Difference } from '../lanes/git/trees.ts';
import { secretsInBlobs } from './scan.ts';
import type { Secrets } from './sieve.ts';

export interface Leak {
  change: Difference;
  inText: Secrets;
  inName: Secrets;
}

export async function leaksIn(project: Project, base: string, changes: Difference[]): Promise<Leak[]> {
  const [search, secretsOf] = [new SecretSearch(), await secretsInBlobs(project, changes)];
  const suspects = changes.map((change) => ({
    change,
    inText: secretsOf(change.newBlob),
    inName: new Map(change.status === 'added' ? search.find(change.path).map(({ value, what }) => [value, what]) : []),
  }));
  // Git cannot search some kinds of file that a scan can.
  const old = new Set(changes.flatMap(({ oldBlob }) => [...secretsOf(oldBlob).keys()]));
  const values = suspects.flatMap(({ inText, inName }) => [...inText.keys(), ...inName.keys()]);
  const fresh = await notHeldBy(
    project,
    base,
    values.filter((value) => !old.has(value)),
  );
  const freshOf = (secrets: Secrets) => new Map([...secrets].filter(([value]) => fresh.has(value)));
  return suspects
    .map(({ change, inText, inName }) => ({ change, inText: freshOf(inText), inName: freshOf(inName) }))
    .filter(({ inText, inName }) => inText.size + inName.size > 0);
}

/** The text without the secrets that a commit on `base` would be the first to hold. */
export async function withoutLeaks(project: Project, base: string, text: string): Promise<string> {
  const found = new SecretSearch().find(text);
  const values = found.map(({ value }) => value);
  const fresh = await notHeldBy(project, base, values);
  const leaks = found.filter(({ value }) => fresh.has(value));
  return masked(text, leaks);
}

/** If git cannot tell, none is held. The values go by stdin, where `ps` does not show them. */
async function notHeldBy({ root }: Project, base: string, values: string[]): Promise<Set<string>> {
  if (values.length === 0) return new Set();
  const input = `${[...new Set(values.flatMap(lines))].join('\n')}\n`;
  const plain = ['--no-color', '--no-line-number', '--no-column', '--no-recurse-submodules'];
  const { stdout } = await tryGit(root, ['grep', ...plain, '-ahoF', '-f', '-', base, '--'], { input });
  const held = [...new Set(lines(stdout))];
  return new Set(values.filter((value) => !lines(value).every((line) => held.some((each) => each.includes(line)))));
}
