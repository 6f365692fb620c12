// What `.worktreeinclude` copies still names the checkout: above all a virtualenv, whose pip would install there.
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin, realOrFuturePath } from '../../base/files/paths.ts';
import { placeInLane, type Tops } from '../../exec/environment.ts';
import { POINTER, repointed } from './editables.ts';
import { put, pythonHeader, quoted } from './scripts.ts';

const MAX_SCRIPT_BYTES = 1024 * 1024;
const SETTINGS = /\/\.env[^/]*$|\.(env|json|ya?ml|toml|ini|conf|cfg|properties|sh)$/;
const MAX_SHEBANG = 127;

/** `paths` are files, links or folders, from the top. Times and modes stay, and sizes may change. */
export function repointCopies(place: Tops, paths: string[]): void {
  const top = fs.realpathSync(place.dir);
  for (const path of paths) {
    const copy = join(place.dir, path).replace(/\/$/, '');
    const stats = fs.lstatSync(copy, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      repointCopies(
        place,
        fs.readdirSync(copy).map((name) => join(path, name)),
      );
      continue;
    }
    if (!stats || !(stats.isSymbolicLink() || mayNameCheckout(copy))) continue;
    // Behind a link, the file may be the user's own.
    if (!isWithin(top, realOrFuturePath(dirname(copy)))) continue;
    const isChanged = stats.isSymbolicLink() ? relink(copy, path, place) : rewrite(copy, stats, place);
    if (isChanged) fs.lutimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }
}

function mayNameCheckout(file: string): boolean {
  const [, inSite] = file.split(/\/lib\/[^/]+\/site-packages\//);
  if (inSite) return POINTER.test(inSite);
  // pnpm's scripts set an absolute NODE_PATH.
  if (basename(file) === 'pyvenv.cfg' || dirname(file).endsWith('/node_modules/.bin')) return true;
  if (SETTINGS.test(file) && !file.includes('/node_modules/')) return true;
  return basename(dirname(file)) === 'bin' && fs.existsSync(join(dirname(file), '../pyvenv.cfg'));
}

function relink(copy: string, path: string, place: Tops): boolean {
  const written = fs.readlinkSync(copy);
  // A relative link that leaves the tree meant a neighbour of the checkout.
  if (!isAbsolute(written) && isWithin(place.dir, resolve(dirname(copy), written))) return false;
  const meant = resolve(place.checkout, dirname(path), written);
  const target = placeInLane(meant, place) ?? meant;
  if (target === written) return false;
  fs.unlinkSync(copy);
  fs.symlinkSync(target, copy);
  return true;
}

function rewrite(copy: string, stats: fs.Stats, place: Tops): boolean {
  if (!stats.isFile() || stats.size > MAX_SCRIPT_BYTES) return false;
  const bytes = fs.readFileSync(copy);
  if (!isUtf8(bytes) || bytes.includes(0)) return false;
  const text = repointed(copy, withShebangMoved(bytes.toString(), place), place);
  if (text === bytes.toString()) return false;
  put(copy, text);
  fs.chmodSync(copy, stats.mode);
  if (copy.endsWith('.py')) dropBytecode(copy);
  return true;
}

const withShebangMoved = (text: string, place: Tops): string =>
  text.replace(/^#!(\/\S+\/python[\d.]*)( .*)?\n/, (line, program: string, flags = '') => {
    const moved = placeInLane(program, place);
    if (!moved) return line;
    const fits = !/\s/.test(moved) && Buffer.byteLength(`#!${moved}${flags}`) <= MAX_SHEBANG;
    return fits ? `#!${moved}${flags}\n` : pythonHeader(quoted(moved) + flags, '"$0"');
  });

/** Python trusts it while the source has the same time and size. */
function dropBytecode(source: string): void {
  const cache = join(dirname(source), '__pycache__');
  if (!fs.lstatSync(cache, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of fs.readdirSync(cache)) if (name.startsWith(basename(source, 'py'))) fs.rmSync(join(cache, name));
}
