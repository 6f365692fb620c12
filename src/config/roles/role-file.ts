// One role's file: its settings between two "---" lines, then its contract.
import { basename } from 'node:path';
import * as z from 'zod';
import { OUTPUTS } from '../../base/contract.ts';
import { FileError } from '../../base/errors.ts';
import { readUserFile } from '../../base/files/files.ts';
import { capitalised } from '../../base/text.ts';
import { parseYaml, type YamlFile } from '../../base/yaml/read.ts';
import { flag, MAX_SETTINGS_BYTES, oneOf, oneOrMany, readBy, section, text, wholeNumber } from '../schema/values.ts';
import { DUTIES, type Role } from '../types.ts';
import { mayDeclare, relationsSchema } from './relations.ts';

const words = text('text').optional();

const frontMatterSchema = z.object(
  {
    title: words,
    version: wholeNumber(9999).default(1),
    when: words,
    mustProve: text('text').default(''),
    kinds: oneOrMany(text('a kind of task').transform((kind) => kind.toLowerCase())).optional(),
    relations: relationsSchema.optional(),
    writes: oneOf('targets', 'tests', 'docs', 'scratch', 'nothing'),
    needsTargets: flag.default(false),
    judges: flag.optional(),
    proves: oneOrMany(oneOf('do', 'objective', 'judgment', 'checks', 'requirements')).default([]),
    output: oneOf(...OUTPUTS).default('result'),
    verdicts: section({ pass: words, revise: words, block: words }).optional(),
    offeredOn: oneOrMany(text('a kind of blast radius')).default([]),
    advice: section({ first: words, revised: words }).default({}),
    duties: section(Object.fromEntries(DUTIES.map((duty) => [duty, words]))).default({}),
  },
  'must start with keys such as "writes: nothing".',
);

export const roleNamedBy = (file: string): string => basename(file).slice(0, -'.md'.length).toLowerCase();

/** `earlier` has the role that this one replaces, if any. */
export function readRole(file: string, earlier: Map<string, Role>): { role: Role; yaml: YamlFile } {
  const name = roleNamedBy(file);
  const fail = (cause: string) => new FileError({ file, line: 1, cause });
  if (!/^[a-z][a-z0-9_-]*$/.test(name)) throw fail("A role's name is letters, digits and dashes. Rename the file.");
  const lines = (readUserFile(file, MAX_SETTINGS_BYTES) ?? '').split(/\r\n?|\n/);
  const [open, close] = lines.flatMap((line, index) => (/^---\s*$/.test(line) ? [index] : []));
  if (close === undefined || lines.slice(0, open).join('').trim() !== '') {
    throw fail('A role starts with its settings, such as "writes: nothing", between two "---" lines. Add them.');
  }
  const body = lines.slice(close + 1).join('\n');
  const yaml = parseYaml(lines.slice(0, close).join('\n'), file, 'text');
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
