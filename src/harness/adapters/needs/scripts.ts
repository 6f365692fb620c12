// The programs that the user's settings tell a harness to run: servers, hooks and helpers.
import { constants, existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { namesIn } from '../../../base/files/files.ts';
import { canAccess, expandHome, isFile, isWithin } from '../../../base/files/paths.ts';
import { stringsIn } from '../../../base/record.ts';
import { installPaths } from '../../../sandbox/programs.ts';
import { within } from './parts.ts';

const SCRIPT = /\.([cm]?[jt]s|py|sh|rb|jar)$/;
const MAX_SIBLINGS = 50;
const MANIFESTS = 'package.json pyproject.toml';

/** What must be read to run them. Data that they are given, such as a folder or a key file, stays hidden. */
export const scriptsIn = (commands: unknown): string[] =>
  stringsIn(commands)
    .flatMap((text) => [text, ...(text.match(/(?<=")[^"]+(?=")|(?<=')[^']+(?=')|[^\s"']+/g) ?? [])])
    .map((word) => expandHome(word.replace(/^!|^file:\/\//, '')))
    .filter(isProgram)
    .flatMap((path) => [path, ...installPaths(path), ...(SCRIPT.test(path) ? packageFiles(path) : [])]);

const isProgram = (path: string): boolean =>
  isAbsolute(path) && isFile(path) && (SCRIPT.test(path) || canAccess(path, constants.X_OK));

/** Its code and its dependencies, but not the top of its package, where a `.env` would be. */
function packageFiles(script: string): string[] {
  let code = script;
  for (let folder = dirname(script); !isWithin(folder, homedir()); [code, folder] = [folder, dirname(folder)]) {
    if (!within(folder, MANIFESTS).some((path) => existsSync(path))) continue;
    const python = installPaths(join(folder, '.venv/bin/python'));
    return [code, ...within(folder, `${MANIFESTS} node_modules .venv`), ...python];
  }
  // With no package, it may load the scripts beside it.
  const folder = dirname(script);
  if (isWithin(folder, homedir()) || folder === tmpdir()) return [];
  const siblings = namesIn(folder).filter((name) => SCRIPT.test(name));
  return siblings.slice(0, MAX_SIBLINGS).map((name) => join(folder, name));
}
