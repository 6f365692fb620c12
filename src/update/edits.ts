// What `update` does to the files of `.pitwall/`. Each entry edits the text that the one before it left, so when a
// format's version rises, its migration is a further entry. The reader must accept the older format until then.
import { dirname, posix } from 'node:path';
import { readTemplate, schemaPath, shippedSchema } from '../base/package.ts';
import { isRecord } from '../base/record.ts';
import { detectLineEnding } from '../base/text.ts';
import { editYaml } from '../base/yaml/edit.ts';
import { parseYaml } from '../base/yaml/read.ts';
import { CONFIG_VERSION } from '../config/schema/settings.ts';

export interface Edit {
  /** Its path in `.pitwall/`. */
  file: string;
  why: string;
  /** Gives the same text if there is nothing to do. A missing file has none. */
  edit(text: string | undefined, path: string): string | undefined;
  /** The file is Pitwall's own and is not committed. */
  generated?: boolean;
}

export const EDITS: Edit[] = [
  ...['STEPS.md', 'DECISIONS.md', '.gitignore'].map((file) => ({
    file,
    why: 'is missing',
    edit: (text?: string) => text ?? readTemplate(file),
  })),
  { file: '.gitignore', why: 'lets git see files that are not for it', edit: (text = '') => withIgnored(text) },
  { file: 'config.yaml', why: 'does not name its format', edit: (text, path) => text && withVersion(text, path) },
  ...forEditors('config.yaml', 'config'),
  ...forEditors('roles/profiles.yaml', 'profiles'),
];

function forEditors(file: string, name: string): Edit[] {
  const line = `# yaml-language-server: $schema=${posix.relative(dirname(file), schemaPath(name))}`;
  const withLine = (text: string) =>
    /^\s*#\s*yaml-language-server\s*:/m.test(text) ? text : line + detectLineEnding(text) + text;
  return [
    { file, why: 'does not tell editors of its schema', edit: (text) => text && withLine(text) },
    { file: schemaPath(name), why: 'is what editors complete from', edit: () => shippedSchema(name), generated: true },
  ];
}

/** A pattern that the Human has turned around with `!` stays so. */
function withIgnored(text: string): string {
  const bare = (line: string) => line.trim().replace(/^!?\/?|\/$/g, '');
  const present = text.split(/\r\n?|\n/).map(bare);
  const missing = readTemplate('.gitignore')
    .split('\n')
    .filter((line) => /^[^#]/.test(line) && !present.includes(bare(line)));
  if (missing.length === 0) return text;
  return text + [...(/[^\r\n]$/.test(text) ? [''] : []), ...missing, ''].join(detectLineEnding(text));
}

function withVersion(text: string, path: string): string {
  const yaml = parseYaml(text, path, 'typed');
  const fields = yaml.value ?? {};
  if (!isRecord(fields) || (fields.version ?? null) !== null) return text;
  return editYaml(yaml, { ...fields, version: CONFIG_VERSION }).text;
}
