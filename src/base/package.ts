import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This module runs from src/ under test and from dist/ once built.
const root = folderWithVersion(dirname(fileURLToPath(import.meta.url)));

/** A file shipped in the package, such as `roles/coder.md`. */
export const packagePath = (...parts: string[]): string => join(root, ...parts);

/** The command that starts one of the package's programs: `src/…/NAME.main.ts`, built as `dist/NAME.js`. */
export const programCommand = (name: string): [string, string] => [process.execPath, packagePath('dist', `${name}.js`)];

/** A file of `.pitwall/` as it starts. npm leaves a file named .gitignore out of a package. */
export const readTemplate = (name: string): string =>
  readFileSync(packagePath('state-templates', name.replace(/^\./, '')), 'utf8');

/** Where a JSON Schema is, in `dist/` and in `.pitwall/` alike. */
export const schemaPath = (name: string): string => `schemas/${name}.json`;

export const shippedSchema = (name: string): string => readFileSync(packagePath('dist', schemaPath(name)), 'utf8');

/** A JSON file that the build wrote. */
export const readBuilt = <Value>(name: string): Value => JSON.parse(readFileSync(packagePath('dist', name), 'utf8'));

export const version = (): string => readFileSync(packagePath('VERSION'), 'utf8').trim();

function folderWithVersion(folder: string): string {
  if (existsSync(join(folder, 'VERSION'))) return folder;
  if (dirname(folder) === folder) throw new Error('The package has no VERSION file. Install Pitwall again.');
  return folderWithVersion(dirname(folder));
}
