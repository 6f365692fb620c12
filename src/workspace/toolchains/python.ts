// Which Python the user's shell runs, and where on PATH the lane's own goes.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { placeInLane } from '../../exec/environment.ts';
import { findProgram } from '../../exec/find-program.ts';
import { interpreterAt } from './interpreter.ts';
import { makeOverlay } from './overlay.ts';
import { pathEntries, type Tools, type ToolsPlace } from './place.ts';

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
  const overlay = makeOverlay(place.folder, python, place, {
    through,
    isPython3Only: other?.prefix !== found?.prefix,
  });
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
