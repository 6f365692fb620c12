// Which Python the user's shell runs, and where on PATH the lane's own goes.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf } from '../../base/data.ts';
import { orUndefined } from '../../base/errors.ts';
import { namesIn, readIfThere } from '../../base/files/files.ts';
import { capture } from '../../exec/capture.ts';
import { intoLane, placeInLane, type Tops } from '../../exec/environment.ts';
import { findProgram } from '../../exec/find-program.ts';
import { borrowSite } from './editables.ts';
import { laneFolders, pathEntries, stampOf, type Tools, type ToolsPlace } from './place.ts';
import { doubleQuoted, headOf, put, pythonHeader, pythonOf, shellScript } from './scripts.ts';

// Each sends an install past the virtualenv that it is run from.
const ELSEWHERE = ['PIP_USER', 'UV_SYSTEM_PYTHON'];

export async function ownPython(place: ToolsPlace): Promise<Tools | undefined> {
  const entries = pathEntries();
  const program = entries.flatMap((entry) => [join(entry, 'python3'), join(entry, 'python')]).find(findProgram);
  if (!program || !(place.tracksPython || isActive(program))) return undefined;
  // `python` may be Python 2, and behind a shim only asking tells.
  const plain = findProgram('python');
  const isAlias = !plain || realpathSync(plain) === realpathSync(program);
  const [found, other] = await Promise.all([
    interpreterAt(program, place),
    interpreterAt(isAlias ? program : plain, place),
  ]);
  // A fresh clone would not have the packages of a virtualenv in the checkout.
  const python = found && placeInLane(found.prefix, place) ? await interpreterAt(found.base, place) : found;
  if (!python) return undefined;

  // Behind the lane's own `.venv/bin`, and in front of every folder that has this Python's scripts.
  const outside = entries.filter((entry) => !placeInLane(entry, place));
  const at = entries.indexOf(dirname(program));
  const before = outside.find(
    (entry) => entries.indexOf(entry) >= at || (python === found && python.scripts.includes(entry)),
  );
  if (!before) return undefined;
  const through = outside.includes(dirname(program)) ? dirname(program) : before;
  const isPython3Only = other?.prefix !== found?.prefix;
  const overlay = makeOverlay(place.folder, python, place, { through, isPython3Only });
  const variables = Object.fromEntries(ELSEWHERE.filter((name) => process.env[name]).map((name) => [name, '0']));
  if (hasOuterEnvironment(place)) variables.VIRTUAL_ENV = overlay;
  return { variables, programs: [{ folder: join(overlay, 'bin'), before }] };
}

const isActive = (program: string): boolean =>
  Boolean(process.env.VIRTUAL_ENV || process.env.CONDA_PREFIX) ||
  ['pyvenv.cfg', 'conda-meta'].some((mark) => existsSync(join(dirname(program), '..', mark)));

/** uv and Poetry install where these variables say, whatever is on PATH. Both pass over conda's `base`. */
function hasOuterEnvironment(place: ToolsPlace): boolean {
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV } = process.env;
  const active = VIRTUAL_ENV || (CONDA_DEFAULT_ENV !== 'base' && CONDA_PREFIX);
  return Boolean(active && !placeInLane(active, place));
}

// What a Python says of itself. Asking takes longer than all the rest, so each is asked once.

interface Interpreter {
  /** The real program, which a virtualenv only links to or copies. */
  base: string;
  prefix: string;
  isVenv: boolean;
  /** Such as `3.12.1`. */
  version: string;
  /** Where a virtualenv of it keeps packages, from its top. */
  library: string;
  /** Its folders of packages, in the order of import, and those of their scripts. */
  sites: string[];
  scripts: string[];
}

const TIMEOUT_MS = 20_000;

// The first line keeps the project's own files from being imported.
const QUESTION = `
import sys; sys.path[:] = [entry for entry in sys.path if entry]
import json, os, site, sysconfig
is_venv = sys.prefix != sys.base_prefix
base = os.path.realpath(sys.executable)
if is_venv and base.startswith(os.path.realpath(sys.prefix) + '/'):
    base = os.path.realpath('%s/bin/python%d.%d' % (sys.base_prefix, *sys.version_info[:2]))
user = bool(site.ENABLE_USER_SITE)
sites = site.getsitepackages() + [site.getusersitepackages()] * user
print()
print(json.dumps({
    'base': base, 'prefix': sys.prefix, 'isVenv': is_venv, 'version': '%d.%d.%d' % sys.version_info[:3],
    'library': 'lib/%s/site-packages' % os.path.basename(sysconfig.get_path('stdlib')),
    'sites': [entry for entry in sys.path if entry in sites],
    'scripts': [site.getuserbase() + '/bin'] * user + [sysconfig.get_path('scripts'), os.path.dirname(sys.executable)],
}))`;

const asked = new Map<string, Promise<Interpreter | undefined>>();

/** Nothing if it fails, or is Python 2. */
export function interpreterAt(program: string, place: ToolsPlace): Promise<Interpreter | undefined> {
  // pyenv and its like choose by the folder. The checkout may have a choice that is not tracked.
  const pins = pinsOf(place);
  const inCheckout = place.checkout + place.cwd.slice(place.dir.length);
  const cwd = pins.length === 0 && existsSync(inCheckout) ? inCheckout : place.cwd;
  const stamps = [program, join(dirname(program), '../pyvenv.cfg')].map(stampOf);
  const key = JSON.stringify([program, stamps, inCheckout, pins]);
  const answer = asked.get(key) ?? ask(program, cwd, () => asked.delete(key));
  asked.set(key, answer);
  return answer;
}

const pinsOf = (place: ToolsPlace): string[] =>
  laneFolders(place)
    .flatMap((folder) => ['.python-version', '.tool-versions'].map((name) => join(folder, name)))
    .filter(existsSync)
    .map((file) => orUndefined(() => readFileSync(file, 'utf8')) ?? '');

async function ask(program: string, cwd: string, forget: () => void): Promise<Interpreter | undefined> {
  const options = { cwd, env: { PYTHONPATH: undefined }, timeout: TIMEOUT_MS };
  const { ok, exitCode, stdout } = await capture(program, ['-B', '-c', QUESTION], options);
  // It was killed or could not start, which a busy machine may explain.
  if (exitCode === undefined) forget();
  const answer = /^\{"base".*/m.exec(stdout.toString())?.[0];
  return ok && answer ? (JSON.parse(answer) as Interpreter) : undefined;
}

// A virtualenv that sees another Python's packages and takes all installs itself: pip removes nothing outside the
// prefix that it runs in. It is written by hand, since `python -m venv` would cost each clean proof a process.

// Python reads these files in the order of their names, and what the lane installs must come first.
const BORROWED = '~pitwall.pth';

interface OnPath {
  /** The entry of PATH by which the user reaches this Python. It may hold only shims. */
  through: string;
  /** `python` is another program, and stays so. */
  isPython3Only: boolean;
}

/** Gives its top. What the lane has installed stays while the interpreter is the same. */
export function makeOverlay(folder: string, python: Interpreter, place: ToolsPlace, onPath?: OnPath): string {
  const [top, bin, borrowed] = [join(folder, 'python'), join(folder, 'python/bin'), join(folder, 'borrowed')];
  const config = configOf(python);
  const isSame = readIfThere(join(top, 'pyvenv.cfg')) === config && existsSync(join(bin, 'python3'));
  if (!isSame) makeEmpty(top, python, config, onPath?.isPython3Only);

  const isOutside = (path: string) => !placeInLane(path, place);
  // The user may have installed something since.
  const stamp = `# ${digestOf([python, place.dir, [...python.sites, ...python.scripts].map(stampOf)])}\n`;
  const list = join(top, python.library, BORROWED);
  if (!readIfThere(list)?.startsWith(stamp)) {
    rmSync(borrowed, { recursive: true, force: true });
    dropBorrowedScripts(bin);
    const lines = python.sites.filter(isOutside).flatMap((site, n) => borrowSite(site, join(borrowed, `${n}`), place));
    put(list, `${stamp}${lines.join('\n')}\n`);
  }
  // An uninstall in the lane takes its script along, which would leave the user's to run.
  const seen = join(borrowed, 'scripts.made');
  if (readIfThere(seen) !== `${stampOf(bin)}`) {
    borrowScripts(bin, borrowed, python, place, onPath?.through);
    put(seen, `${stampOf(bin)}`);
  }
  return top;
}

const configOf = ({ base, version, prefix }: Interpreter): string =>
  `home = ${dirname(base)}\ninclude-system-site-packages = false\nversion = ${version}\nborrows = ${prefix}\n`;

function makeEmpty(top: string, { base, version }: Interpreter, config: string, isPython3Only = false): void {
  const bin = join(top, 'bin');
  rmSync(top, { recursive: true, force: true });
  mkdirSync(bin, { recursive: true });
  const names = ['python3', `python${version.replace(/\.\d+$/, '')}`, ...(isPython3Only ? [] : ['python'])];
  for (const name of names) symlinkSync(base, join(bin, name));
  // Where Fedora and its like keep compiled packages.
  symlinkSync('lib', join(top, 'lib64'));
  const activate = `export VIRTUAL_ENV=${doubleQuoted(top)} PATH=${doubleQuoted(bin)}:"$PATH"`;
  put(join(bin, 'activate'), `${activate}\ndeactivate() { :; }\n`);
  // The user's own settings may say otherwise.
  put(join(top, 'pip.conf'), '[install]\nuser = false\n');
  put(join(top, 'pyvenv.cfg'), config);
}

// `pytest`, `pip` and the like name the user's interpreter in their first line. These run them on the lane's.

const MARK = '# Borrowed by Pitwall.';

/** Adds those that `bin` lacks. `borrowed` is for a copy of each script that names the checkout. */
function borrowScripts(bin: string, borrowed: string, python: Interpreter, lane: Tops, through?: string): void {
  const own = doubleQuoted(join(bin, 'python3'));
  const add = (name: string, text: string) => existsSync(join(bin, name)) || put(join(bin, name), text, 0o755);
  // A program of the same name that comes earlier on PATH stays in front.
  const isHidden = (name: string, folder: string) => {
    const first = through && findProgram(name);
    return first && ![folder, through].includes(dirname(first)) && !placeInLane(first, lane);
  };
  for (const folder of new Set(python.scripts.filter((path) => !placeInLane(path, lane)))) {
    for (const name of orUndefined(() => readdirSync(folder)) ?? []) {
      const script = join(folder, name);
      const isScript = isRunBy(script, python);
      if (!(isScript || python.isVenv) || !findProgram(script) || isHidden(name, folder)) continue;
      if (isScript) {
        const file = inLane(script, join(borrowed, 'bin', name), lane);
        const imported = `import runpy; runpy.run_path(${JSON.stringify(file)}, run_name='__main__')`;
        add(name, `${pythonHeader(own, doubleQuoted(file))}${MARK}\n${imported}\n`);
      } else if (!/^(python|pypy|activate)/i.test(name) && !placeInLane(script, lane)) {
        // Such as `$VIRTUAL_ENV/bin/ruff`.
        add(name, shellScript(MARK, `exec ${doubleQuoted(script)} "$@"`));
      }
    }
  }
  // uv makes virtualenvs without pip, and the next one on PATH would install into its own Python.
  for (const name of ['pip', 'pip3']) add(name, shellScript(MARK, `exec ${own} -m pip "$@"`));
}

function dropBorrowedScripts(bin: string): void {
  for (const name of namesIn(bin)) if (headOf(join(bin, name)).includes(MARK)) rmSync(join(bin, name));
}

/** Every virtualenv of one Python leads to the same program, so the folder decides. */
function isRunBy(script: string, { base, scripts, isVenv }: Interpreter): boolean {
  const program = pythonOf(script);
  if (!program) return false;
  const real = (path: string) => orUndefined(() => realpathSync.native(path));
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
