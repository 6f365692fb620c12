import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tableAt } from '../base/data.ts';
import { orUndefined } from '../base/errors.ts';
import { parseJsonc } from '../base/files/data-files.ts';
import { readIfThere, writeAtomic } from '../base/files/files.ts';
import { makeEvidenceDir, type Project } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import type { Config } from '../config/types.ts';
import { fields, git } from '../lanes/git/git.ts';
import { trackedLinkOut } from '../lanes/git/tracked-links.ts';
import { manifestOf, namesDependencies } from '../verify/paths.ts';
import { CATALOGUE, type Suggestion } from './catalogue.ts';
import { type Capabilities, scanCapabilities } from './scan.ts';

export interface Advice {
  name: string;
  text: string;
}

const NOT_OURS = /(^|\/)(node_modules|vendor|fixtures|testdata|examples?)\//;
const [MOST_MANIFESTS, MOST_BYTES] = [500, 1024 * 1024];
/** Outside package.json, any word that starts a line or a quotation may be a dependency. */
const DEPENDENCY = /(?<=^\s{0,8}(?:require )?|["'])[\w@][\w./-]*(?=\s*(?:$|["'=<>~[;#]|v\d))/gm;
const KINDS = { skills: 'skill', servers: 'MCP server' };

/** What fits the project's manifests, for the harnesses that could use it and have nothing like it. */
export async function suggestFor({ dir }: Project, harnesses: Capabilities[]): Promise<Advice[]> {
  const listed = fields(await git(dir, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  const files = listed.filter((path) => !NOT_OURS.test(path));
  // A deleted or broken manifest is for the project's own tools to complain of.
  const manifests = files
    .filter((path) => namesDependencies(path) && !manifestOf(path))
    .slice(0, MOST_MANIFESTS)
    .map((path) => ({ path, names: new Set(orUndefined(() => dependenciesIn(join(dir, path)))) }));
  const signOf = ({ needs = [], files: pattern }: Suggestion) =>
    files.find((path) => pattern?.test(path)) ??
    manifests.flatMap(({ path, names }) =>
      needs.filter((name) => names.has(name)).map((name) => `${name} in ${path}`),
    )[0];

  return CATALOGUE.flatMap((suggestion) => {
    const { kind, name, lets, like } = suggestion;
    const lacking = harnesses.filter((each) => each.takes[kind] && !each[kind].some(({ mentions }) => mentions(like)));
    const sign = lacking.length > 0 && signOf(suggestion);
    const workers = listOf(lacking.map(({ harness }) => harness));
    return sign ? { name, text: `The ${KINDS[kind]} ${name} would let ${workers} ${lets} (${sign}).` } : [];
  });
}

const toldFile = ({ evidenceDir }: Project): string => join(evidenceDir, 'suggested.txt');
const toldSoFar = (project: Project): string[] => readIfThere(toldFile(project))?.split('\n').filter(Boolean) ?? [];

export function noteAsTold(project: Project, advice: Advice[]): void {
  const names = new Set([...toldSoFar(project), ...advice.map(({ name }) => name)]);
  makeEvidenceDir(project);
  writeAtomic(toldFile(project), [...names].join('\n'), { flush: false });
}

export const hasBeenAdvised = (project: Project): boolean => existsSync(toldFile(project));

export const maySuggest = (path: string): boolean =>
  namesDependencies(path) || CATALOGUE.some(({ files }) => files?.test(path));

/** What has come to fit since the user was last told. */
export async function freshAdvice(project: Project, config: Config): Promise<Advice[]> {
  const advice = await suggestFor(project, await scanCapabilities(project, config));
  const told = toldSoFar(project);
  const fresh = advice.filter(({ name }) => !told.includes(name));
  if (fresh.length > 0) noteAsTold(project, fresh);
  return fresh;
}

function dependenciesIn(path: string): string[] {
  const text = (!trackedLinkOut(path) && statSync(path).size <= MOST_BYTES && readIfThere(path)) || '';
  if (!path.endsWith('package.json')) return text.toLowerCase().match(DEPENDENCY) ?? [];
  const manifest = parseJsonc(text);
  return ['dependencies', 'devDependencies', 'peerDependencies'].flatMap((key) => Object.keys(tableAt(manifest, key)));
}
