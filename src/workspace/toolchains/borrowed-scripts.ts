// `pytest`, `pip` and the like name the user's interpreter in their first line. These run them on the lane's.
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn } from '../../base/files/files.ts';
import { intoLane, placeInLane, type Tops } from '../../exec/environment.ts';
import { findProgram } from '../../exec/find-program.ts';
import type { Interpreter } from './interpreter.ts';
import { ifReadable } from './place.ts';
import { headOf, put, pythonHeader, pythonOf, quoted, shellScript } from './scripts.ts';

const MARK = '# Borrowed by Pitwall.';

interface Borrowing {
  bin: string;
  /** For a copy of each script that names the checkout. */
  borrowed: string;
  python: Interpreter;
  folders: string[];
  through?: string;
}

/** Adds those that `bin` lacks. */
export function borrowScripts({ bin, borrowed, python, folders, through }: Borrowing, lane: Tops): void {
  const own = quoted(join(bin, 'python3'));
  const add = (name: string, text: string) => existsSync(join(bin, name)) || put(join(bin, name), text, 0o755);
  // A program of the same name that comes earlier on PATH stays in front.
  const isHidden = (name: string, folder: string) => {
    const first = through && findProgram(name);
    return first && ![folder, through].includes(dirname(first)) && !placeInLane(first, lane);
  };
  for (const folder of new Set(folders)) {
    for (const name of ifReadable(() => readdirSync(folder)) ?? []) {
      const script = join(folder, name);
      const isScript = isRunBy(script, python);
      if (!(isScript || python.isVenv) || !findProgram(script) || isHidden(name, folder)) continue;
      if (isScript) {
        const file = inLane(script, join(borrowed, 'bin', name), lane);
        const imported = `import runpy; runpy.run_path(${JSON.stringify(file)}, run_name='__main__')`;
        add(name, `${pythonHeader(own, quoted(file))}${MARK}\n${imported}\n`);
      } else if (!/^(python|pypy|activate)/i.test(name) && !placeInLane(script, lane)) {
        // Such as `$VIRTUAL_ENV/bin/ruff`.
        add(name, shellScript(MARK, `exec ${quoted(script)} "$@"`));
      }
    }
  }
  // uv makes virtualenvs without pip, and the next one on PATH would install into its own Python.
  for (const name of ['pip', 'pip3']) add(name, shellScript(MARK, `exec ${own} -m pip "$@"`));
}

export function dropBorrowedScripts(bin: string): void {
  for (const name of namesIn(bin)) if (headOf(join(bin, name)).includes(MARK)) rmSync(join(bin, name));
}

/** Every virtualenv of one Python leads to the same program, so the folder decides. */
function isRunBy(script: string, { base, scripts, isVenv }: Interpreter): boolean {
  const program = pythonOf(script);
  if (!program) return false;
  const real = (path: string) => ifReadable(() => realpathSync.native(path));
  if (isVenv) return scripts.map(real).includes(real(dirname(program)));
  return real(program) === base && !existsSync(join(dirname(program), '../pyvenv.cfg'));
}

/** `setup.py develop` writes scripts that read the checkout's by its path. */
function inLane(script: string, copy: string, lane: Tops): string {
  const linked = placeInLane(script, lane);
  if (linked) return linked;
  const text = readFileSync(script, 'utf8');
  const moved = text.includes(lane.checkout) ? intoLane(text, lane) : text;
  if (moved === text) return script;
  put(copy, moved);
  return copy;
}
