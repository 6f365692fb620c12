import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { OUTPUTS } from '../../base/contract.ts';
import { tableAt } from '../../base/data.ts';
import { FileError } from '../../base/errors.ts';
import { isDirectory } from '../../base/files/paths.ts';
import { nearest, suggest } from '../../base/nearest.ts';
import { packagePath, readBuilt } from '../../base/package.ts';
import { capitalised, oneLine } from '../../base/text.ts';
import { errorAt, parseYaml, type YamlFile } from '../../base/yaml/read.ts';
import { mapping, oneOf, oneOrMany, text, textMatching, wholeNumber, yesOrNo } from '../schema/values.ts';
import { readBy, readSettingsText } from '../settings-file.ts';
import { DUTIES, type Role } from '../types.ts';
import { graphFault, mayDeclare, relationsSchema } from './relations.ts';

export const rolesFolder = (parent: string): string => join(parent, 'roles');

export function roleFiles(folder: string): string[] {
  if (!isDirectory(folder)) return [];
  const names = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name) && !/^readme\.md$/i.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** The build reads the shipped roles' files, so that no command pays for their YAML. */
export const shippedRoles = (): Role[] => readBuilt('roles.json');

export const loadRoles = (memoryDir: string): Map<string, Role> => readRoles(memoryDir, shippedRoles());

/** The roles in `roles/` of a project's memory or of the package, on top of those that they add to or replace. */
export function readRoles(parent: string, earlier: Role[] = []): Map<string, Role> {
  const roles = new Map(earlier.map((role) => [role.name, role]));
  const files = roleFiles(rolesFolder(parent));
  for (const file of files) roles.set(roleNamedBy(file), readRole(file, roles).role);
  const fault = files.length > 0 && graphFault(roles, (name) => files.some((file) => roleNamedBy(file) === name));
  if (fault) throw errorAt(readRole(fileOfRole(parent, fault.role), roles).yaml, fault.path, fault.cause);
  return roles;
}

export const fileOfRole = (memoryDir: string, name: string): string =>
  roleFiles(rolesFolder(memoryDir)).findLast((file) => roleNamedBy(file) === name) ??
  packagePath('roles', `${name}.md`);

export const suggestRole = (name: string, known: string[]): string =>
  suggest(name, known, '`pitwall roles` lists them.');

export const noSuchRole = (name: string, roles: Map<string, Role>): string =>
  `There is no role "${name}". ${suggestRole(name, [...roles.keys()])}`;

const namesOf = (what: string) => oneOrMany(textMatching(`one ${what}, or a list in square brackets`, /^[^,]+$/));

const words = text('text').optional();

const frontMatter = {
  title: words,
  version: wholeNumber(9999).default(1),
  when: words,
  mustProve: text('text').default(''),
  /** The kinds of task that may start with it. */
  kinds: namesOf('kind of task')
    .transform((kinds) => kinds.map((kind) => kind.toLowerCase()))
    .optional(),
  relations: relationsSchema.optional(),
  /** With `scratch` it may change anything, and none of it is kept. */
  writes: oneOf('targets', 'tests', 'docs', 'scratch', 'nothing'),
  /** Its card must name what it may change. */
  needsTargets: yesOrNo.default(false),
  /** It gives a verdict on someone else's work. */
  judges: yesOrNo.optional(),
  proves: oneOrMany(oneOf('do', 'objective', 'judgment', 'checks', 'requirements')).default([]),
  /** Which fields of the result it is asked for. */
  output: oneOf(...OUTPUTS).default('result'),
  /** What its verdicts are called on screen. */
  verdicts: mapping({ pass: words, revise: words, block: words }).optional(),
  /** Kinds of blast radius for which a pass by this role is offered; with `stuck`, its report is when a step is. */
  offeredOn: namesOf('kind of blast radius').default([]),
  /** Added to the contract on a first attempt, and after a `revise`. Neither is given once it is stuck. */
  advice: mapping({ first: words, revised: words }).default({}),
  duties: mapping(Object.fromEntries(DUTIES.map((duty) => [duty, words]))).default({}),
};

const frontMatterSchema = z.object(frontMatter, 'must start with keys such as "writes: nothing".');

export type FrontMatter = z.output<typeof frontMatterSchema>;

const roleNamedBy = (file: string): string => basename(file).slice(0, -'.md'.length).toLowerCase();

/** `earlier` has the role that this one replaces, if any. */
function readRole(file: string, earlier: Map<string, Role>): { role: Role; yaml: YamlFile } {
  const name = roleNamedBy(file);
  const fail = (cause: string) => new FileError({ file, line: 1, cause });
  if (!/^[a-z][a-z0-9_-]*$/.test(name)) throw fail("A role's name is letters, digits and dashes. Rename the file.");
  const lines = readSettingsText(file).split(/\r\n?|\n/);
  const [open, close] = lines.flatMap((line, index) => (/^---\s*$/.test(line) ? [index] : []));
  if (close === undefined || lines.slice(0, open).join('').trim() !== '') {
    throw fail('A role starts with its settings, such as "writes: nothing", between two "---" lines. Add them.');
  }
  const body = lines.slice(close + 1).join('\n');
  const yaml = parseYaml(lines.slice(0, close).join('\n'), file, 'text');
  refuseMisspeltKeys(yaml);
  const { title, verdicts, judges, when, kinds, relations, duties, ...settings } = readBy(frontMatterSchema, yaml);
  const givesVerdict = ['result', 'message'].includes(settings.output);
  if (judges && settings.writes === 'targets')
    throw fail('A role that writes the targets cannot judge them. Remove "judges".');
  if (judges && !givesVerdict)
    throw fail(`A role with "output: ${settings.output}" cannot send work back. Remove "judges" or "output".`);
  // Rewording the Tester's contract must not leave a step unjudged, or a release without its call on stability.
  const replaced = earlier.get(name);
  const role: Role = {
    ...settings,
    name,
    when: when ?? replaced?.when ?? '',
    kinds: kinds ?? replaced?.kinds ?? [],
    relations: [],
    duties: { ...replaced?.duties, ...duties },
    title: title ?? capitalised(name),
    judges: judges ?? (settings.writes !== 'targets' && givesVerdict),
    verdicts: { pass: 'pass', revise: 'revise', block: 'block', ...verdicts },
    contract: body.trim(),
  };
  role.relations = relations ?? replaced?.relations.filter((relation) => mayDeclare(role, relation)) ?? [];
  return { role, yaml };
}

/** Other keys may be another tool's, but one that is a slip from ours was meant to take effect. */
function refuseMisspeltKeys(yaml: YamlFile): void {
  const known = Object.keys(frontMatter);
  for (const key of Object.keys(tableAt(yaml.value))) {
    const meant = !known.includes(key) && !key.startsWith('x-') && nearest(key, known);
    if (meant) throw errorAt(yaml, [key], `${oneLine(key, 40)} is not a setting. Did you mean "${meant}"?`);
  }
}
