// What a Python says of itself. Asking takes longer than all the rest, so each is asked once.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { capture } from '../../exec/capture.ts';
import { ifReadable, laneFolders, stampOf, type ToolsPlace } from './place.ts';

export interface Interpreter {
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
    .map((file) => ifReadable(() => readFileSync(file, 'utf8')) ?? '');

async function ask(program: string, cwd: string, forget: () => void): Promise<Interpreter | undefined> {
  const options = { cwd, env: { PYTHONPATH: undefined }, timeout: TIMEOUT_MS };
  const { ok, exitCode, stdout } = await capture(program, ['-B', '-c', QUESTION], options);
  // It was killed or could not start, which a busy machine may explain.
  if (exitCode === undefined) forget();
  const answer = /^\{"base".*/m.exec(stdout.toString())?.[0];
  return ok && answer ? (JSON.parse(answer) as Interpreter) : undefined;
}
