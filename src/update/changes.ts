import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { isRecord } from '../base/data.ts';
import { FileError } from '../base/errors.ts';
import { editFile, readUserFile } from '../base/files/files.ts';
import { packagePath, readTemplate, schemaPath, shippedSchema } from '../base/package.ts';
import { MEMORY_FOLDER, type Project, statePath } from '../base/project.ts';
import { detectLineEnding } from '../base/text.ts';
import { editYaml } from '../base/yaml/edit.ts';
import { parseYaml } from '../base/yaml/read.ts';
import { loadConfig } from '../config/load.ts';
import { fileOfRole, readRoles, shippedRoles } from '../config/roles/roles.ts';
import { CONFIG_VERSION } from '../config/schema/settings.ts';
import { configPath } from '../config/settings-file.ts';
import { HARNESS_NAMES } from '../harness/registry.ts';
import { git } from '../lanes/git/git.ts';
import { NO_MONITOR } from '../lanes/git/tracked-links.ts';
import { readState } from '../project/state-file.ts';

export interface FileUpdate {
  file: string;
  before?: string;
  after: string;
  reasons: string[];
  generated?: boolean;
}

/** Writes nothing. It throws if a file is from a newer Pitwall, or cannot be used. */
export function pendingChanges(project: Project): FileUpdate[] {
  const { memoryDir } = project;
  readState(project);
  loadConfig(memoryDir, HARNESS_NAMES);
  const changes = new Map<string, FileUpdate>();
  for (const { file, why, edit, generated } of EDITS) {
    const path = join(memoryDir, file);
    const earlier = changes.get(file);
    const text = earlier?.after ?? readUserFile(path);
    const after = edit(text, path);
    if (after === undefined || after === text) continue;
    const before = earlier ? earlier.before : text;
    changes.set(file, { file, before, after, reasons: [...(earlier?.reasons ?? []), why], generated });
  }
  return [...changes.values()];
}

export function applyChange({ memoryDir }: Project, { file, before = '', after }: FileUpdate): void {
  const path = join(memoryDir, file);
  mkdirSync(dirname(path), { recursive: true });
  editFile(path, (text) => {
    if (text === before) return after;
    throw new FileError({ file: path, line: 1, cause: 'This file has changed meanwhile. Run `pitwall update` again.' });
  });
}

// What `update` does to the files of `.pitwall/`. Each entry edits the text that the one before it left, so when a
// format's version rises, its migration is a further entry. The reader must accept the older format until then.

interface Edit {
  /** Its path in `.pitwall/`. */
  file: string;
  why: string;
  /** Gives the same text if there is nothing to do. A missing file has none. */
  edit(text: string | undefined, path: string): string | undefined;
  /** The file is Pitwall's own and is not committed. */
  generated?: boolean;
}

const EDITS: Edit[] = [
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

/** A pattern that the user has turned around with `!` stays so. */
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

// What is out of date but is the user's to decide.

export async function advice(project: Project, shipped = shippedRoles()): Promise<string[]> {
  const { memoryDir } = project;
  const roles = readRoles(memoryDir, shipped);
  const found = shipped.flatMap(({ name, version }) => {
    const own = roles.get(name)?.version ?? version;
    const theirs = packagePath('roles', `${name}.md`);
    return own < version
      ? `${fileOfRole(memoryDir, name)} is version ${own} and hides the shipped version ${version}. Take what you want from ${theirs} and set "version: ${version}", or delete yours.`
      : [];
  });
  if (!existsSync(configPath(memoryDir))) found.push('The project has no config.yaml. `pitwall init` proposes one.');
  if (await git(project.dir, [...NO_MONITOR, 'ls-files', '--', `${MEMORY_FOLDER}/STATE.yaml`]))
    found.push(
      `Git tracks ${statePath(project)}, so a switch or a stash would rewind what is in progress. Untrack it with \`git rm --cached\`.`,
    );
  return found;
}
