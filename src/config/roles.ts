import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { OUTPUTS } from '../base/contract.ts';
import { FileError } from '../base/errors.ts';
import { readUserFile } from '../base/files.ts';
import { suggest } from '../base/nearest.ts';
import { packagePath } from '../base/package.ts';
import { errorAt, parseYaml, type YamlFile } from '../base/yaml-read.ts';
import { graphFault, mayDeclare, relationsSchema } from './relations.ts';
import { DUTIES, type Role } from './types.ts';
import { flag, listOf, MAX_SETTINGS_BYTES, oneOf, readBy, section, text, wholeNumber } from './values.ts';

const words = text('text').optional();

const frontMatterSchema = z.object(
  {
    title: words,
    version: wholeNumber(9999).default(1),
    when: words,
    mustProve: text('text').default(''),
    kinds: listOf(text('a kind of task').transform((kind) => kind.toLowerCase())).optional(),
    relations: relationsSchema.optional(),
    writes: oneOf('targets', 'tests', 'docs', 'scratch', 'nothing'),
    needsTargets: flag.default(false),
    judges: flag.optional(),
    proves: listOf(oneOf('do', 'objective', 'judgment', 'checks', 'requirements')).default([]),
    output: oneOf(...OUTPUTS).default('result'),
    verdicts: section({ pass: words, revise: words, block: words }).optional(),
    offeredOn: listOf(text('a kind of blast radius')).default([]),
    advice: section({ first: words, revised: words }).default({}),
    duties: section(Object.fromEntries(DUTIES.map((duty) => [duty, words]))).default({}),
  },
  'must start with keys such as "writes: nothing".',
);

export const rolesFolder = (parent: string): string => join(parent, 'roles');

export function roleFiles(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  const names = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name) && !/^readme\.md$/i.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** The build reads the shipped roles' files, so that no command pays for their YAML. */
export const shippedRoles = (): Role[] => JSON.parse(readFileSync(packagePath('dist', 'roles.json'), 'utf8'));

export const loadRoles = (memoryDir: string): Map<string, Role> => readRoles(memoryDir, shippedRoles());

/** The roles in `roles/` of a project's memory or of the package, on top of those that they add to or replace. */
export function readRoles(parent: string, earlier: Role[] = []): Map<string, Role> {
  const roles = new Map(earlier.map((role) => [role.name, role]));
  const files = roleFiles(rolesFolder(parent));
  for (const file of files) roles.set(nameOf(file), readRole(file, roles).role);
  const fault = files.length > 0 && graphFault(roles, (name) => files.some((file) => nameOf(file) === name));
  if (fault) throw errorAt(readRole(fileOfRole(parent, fault.role), roles).yaml, fault.path, fault.cause);
  return roles;
}

export const fileOfRole = (memoryDir: string, name: string): string =>
  roleFiles(rolesFolder(memoryDir)).findLast((file) => nameOf(file) === name) ?? packagePath('roles', `${name}.md`);

export const suggestRole = (name: string, known: string[]): string =>
  suggest(name, known, '`pitwall roles` lists them.');

export const noSuchRole = (name: string, roles: Map<string, Role>): string =>
  `There is no role "${name}". ${suggestRole(name, [...roles.keys()])}`;

const nameOf = (file: string): string => basename(file).slice(0, -'.md'.length).toLowerCase();

function readRole(file: string, earlier: Map<string, Role>): { role: Role; yaml: YamlFile } {
  const name = nameOf(file);
  const fail = (cause: string) => new FileError({ file, line: 1, cause });
  if (!/^[a-z][a-z0-9_-]*$/.test(name)) throw fail("A role's name is letters, digits and dashes. Rename the file.");
  const lines = (readUserFile(file, MAX_SETTINGS_BYTES) ?? '').split(/\r\n?|\n/);
  const [open, close] = lines.flatMap((line, index) => (/^\ufeff?---\s*$/.test(line) ? [index] : []));
  if (close === undefined || lines.slice(0, open).join('').trim() !== '') {
    throw fail('A role starts with its settings, such as "writes: nothing", between two "---" lines. Add them.');
  }
  const yaml = parseYaml(lines.slice(0, close).join('\n'), file, 'text');
  const { title, verdicts, judges, when, kinds, relations, duties, ...settings } = readBy(frontMatterSchema, yaml);
  if (judges && settings.writes === 'targets')
    throw fail('A role that writes the targets cannot judge them. Remove "judges".');
  if (judges && !['result', 'message'].includes(settings.output))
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
    title: title ?? name.charAt(0).toUpperCase() + name.slice(1),
    judges: judges ?? (settings.writes !== 'targets' && ['result', 'message'].includes(settings.output)),
    verdicts: { pass: 'pass', revise: 'revise', block: 'block', ...verdicts },
    contract: lines
      .slice(close + 1)
      .join('\n')
      .trim(),
  };
  role.relations = relations ?? replaced?.relations.filter((relation) => mayDeclare(role, relation)) ?? [];
  return { role, yaml };
}
