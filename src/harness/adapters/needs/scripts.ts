// The programs that the user's settings tell a harness to run: servers, hooks and helpers.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { namesIn } from '../../../base/files.ts';
import { isWithin } from '../../../base/paths.ts';
import { installOf } from '../../../sandbox/programs.ts';
import { within } from './parts.ts';
import { stringsIn } from './settings.ts';

const SCRIPT = /\.([cm]?[jt]s|py|sh|rb|jar)$/;
const MAX_SIBLINGS = 50;
const MANIFESTS = 'package.json pyproject.toml';

/** What must be read to run them. Data that they are given, such as a folder or a key file, stays hidden. */
export const scriptsIn = (commands: unknown): string[] =>
  stringsIn(commands)
    .flatMap((text) => [text, ...(text.match(/(?<=")[^"]+(?=")|(?<=')[^']+(?=')|[^\s"']+/g) ?? [])])
    .map((word) => word.replace(/^!|^file:\/\//, '').replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, homedir()))
    .filter(isProgram)
    .flatMap((path) => [path, ...installOf(path), ...(SCRIPT.test(path) ? packageOf(path) : [])]);

function isProgram(path: string): boolean {
  try {
    if (!isAbsolute(path) || !statSync(path).isFile()) return false;
    if (!SCRIPT.test(path)) accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Its code and its dependencies, but not the top of its package, where a `.env` would be. */
function packageOf(script: string): string[] {
  let code = script;
  for (let folder = dirname(script); !isWithin(folder, homedir()); [code, folder] = [folder, dirname(folder)]) {
    if (within(folder, MANIFESTS).some((path) => existsSync(path)))
      return [
        code,
        ...within(folder, `${MANIFESTS} node_modules .venv`),
        ...installOf(join(folder, '.venv/bin/python')),
      ];
  }
  // With no package, it may load the scripts beside it.
  const folder = dirname(script);
  const isOwnFolder = !isWithin(folder, homedir()) && folder !== tmpdir();
  return isOwnFolder
    ? namesIn(folder)
        .filter((name) => SCRIPT.test(name))
        .slice(0, MAX_SIBLINGS)
        .map((name) => join(folder, name))
    : [];
}
