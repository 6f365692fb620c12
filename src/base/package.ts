import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This module runs from src/ under test and from a chunk of dist/ once built.
const root = folderWithVersion(dirname(fileURLToPath(import.meta.url)));

/** A file shipped in the package, such as `roles/coder.md`. */
export const packagePath = (...parts: string[]): string => join(root, ...parts);

/** The command that starts one of the package's programs: `src/…/NAME.main.ts`, built as `dist/NAME.js`. */
export const programCommand = (name: string): [string, string] => [process.execPath, packagePath('dist', `${name}.js`)];

export const version = (): string => readFileSync(packagePath('VERSION'), 'utf8').trim();

function folderWithVersion(folder: string): string {
  if (existsSync(join(folder, 'VERSION'))) return folder;
  if (dirname(folder) === folder) throw new Error('The package has no VERSION file. Install Pitwall again.');
  return folderWithVersion(dirname(folder));
}
