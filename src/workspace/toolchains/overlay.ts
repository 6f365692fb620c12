// A virtualenv that sees another Python's packages and takes all installs itself: pip removes nothing outside the
// prefix that it runs in. It is written by hand, since `python -m venv` would cost each clean proof a process.
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf } from '../../base/digest.ts';
import { readIfThere } from '../../base/files/files.ts';
import { placeInLane } from '../../exec/environment.ts';
import { borrowScripts, dropBorrowedScripts } from './borrowed-scripts.ts';
import { borrowSite } from './editables.ts';
import type { Interpreter } from './interpreter.ts';
import { stampOf, type ToolsPlace } from './place.ts';
import { put, quoted } from './scripts.ts';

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
    borrowScripts(
      { bin, borrowed, python, folders: python.scripts.filter(isOutside), through: onPath?.through },
      place,
    );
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
  put(join(bin, 'activate'), `export VIRTUAL_ENV=${quoted(top)} PATH=${quoted(bin)}:"$PATH"\ndeactivate() { :; }\n`);
  // The user's own settings may say otherwise.
  put(join(top, 'pip.conf'), '[install]\nuser = false\n');
  put(join(top, 'pyvenv.cfg'), config);
}
