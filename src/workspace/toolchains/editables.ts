// What ties installed packages to the checkout, as the files of `pip install -e` do, and how it is led to the lane.

import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { orUndefined } from '../../base/errors.ts';
import { isWithin, realOrFuturePath } from '../../base/files/paths.ts';
import { intoLane, placeInLane, type Tops } from '../../exec/environment.ts';
import { linksIn } from './place.ts';
import { doubleQuoted, put, pythonHeader } from './scripts.ts';

/** From the top of `site-packages`. The modules are the import hooks of setuptools, Hatch, PDM, Meson and others. */
const POINTER_FILE = /^([^/]+\.(pth|egg-link)|_[^/]*editable[^/]*\.py|[^/]+\.dist-info\/direct_url\.json)$/;

/**
 * The lines of a `.pth` file that bring in the user's `site`. What in it leads to the checkout is hidden behind a
 * copy in `copies` that leads to the lane.
 */
export function borrowSite(site: string, copies: string, lane: Tops): string[] {
  for (const { name, text } of movedPointers(site, lane)) {
    if (dirname(name) !== '.') copyFolder(join(site, dirname(name)), copies);
    if (name.endsWith('.egg-link')) copyEggInfo(join(site, name), copies);
    put(join(copies, name), text);
  }
  // As `flit install --symlink` leaves.
  for (const { name, target } of linksIn(site)) {
    const inLane = placeInLane(target, lane);
    if (!inLane || fs.existsSync(join(copies, name))) continue;
    fs.mkdirSync(copies, { recursive: true });
    fs.symlinkSync(inLane, join(copies, name));
  }
  // Each is read as if it lay in `site`, which its relative lines and namespace packages rely on.
  const lists = listed(site)
    .filter((name) => /^[^.].*\.pth$/.test(name))
    .map((name) => (fs.existsSync(join(copies, name)) ? join(copies, name) : name))
    .map((file) => `import site; site.addpackage(${inPython(site)}, ${inPython(file)}, None)`);
  return [`import sys; sys.path += [p for p in ${inPython([copies, site])} if p not in sys.path]`, ...lists];
}

export const hasEditable = (venv: string, lane: Tops): boolean =>
  listed(join(venv, 'lib')).some((name) => movedPointers(join(venv, 'lib', name, 'site-packages'), lane).length > 0);

/** A pointer's text for the lane. */
function repointed(name: string, text: string, lane: Tops): string {
  if (!name.endsWith('direct_url.json')) return intoLane(text, lane);
  return text.replace(/file:\/\/[^"]+/, (url) => {
    const inLane = orUndefined(() => placeInLane(fileURLToPath(url), lane));
    return inLane ? pathToFileURL(inLane).href : url;
  });
}

function movedPointers(site: string, lane: Tops): { name: string; text: string }[] {
  return listed(site)
    .map((name) => (name.endsWith('.dist-info') ? `${name}/direct_url.json` : name))
    .filter((name) => POINTER_FILE.test(name) && fs.existsSync(join(site, name)))
    .flatMap((name) => {
      const written = orUndefined(() => fs.readFileSync(join(site, name), 'utf8')) ?? '';
      const whole = /\.(pth|egg-link)$/.test(name) ? wholeLines(written, site, lane) : written;
      const text = repointed(name, whole, lane);
      return text === written ? [] : [{ name, text }];
    });
}

/** A line that is one path may be relative, or hold a space. */
const wholeLines = (text: string, site: string, lane: Tops): string =>
  text.replace(/^(?!#|import\s).+$/gm, (line) => placeInLane(resolve(site, line), lane) ?? line);

/** An old-style install keeps its metadata in the checkout, untracked, and its scripts do not start without it. */
function copyEggInfo(link: string, copies: string): void {
  const source = resolve(dirname(link), fs.readFileSync(link, 'utf8').split('\n')[0] ?? '');
  for (const name of listed(source)) if (name.endsWith('.egg-info')) copyFolder(join(source, name), copies);
}

const copyFolder = (folder: string, into: string): void =>
  fs.cpSync(folder, join(into, basename(folder)), { recursive: true, dereference: true });

const listed = (folder: string): string[] => orUndefined(() => fs.readdirSync(folder).sort()) ?? [];

/** In ASCII, since an older Python reads a `.pth` file by the locale. */
const inPython = (value: string | string[]): string =>
  JSON.stringify(value).replace(/[^ -~]/gu, (sign) => `\\U${sign.codePointAt(0)?.toString(16).padStart(8, '0')}`);

// What `.worktreeinclude` copies still names the checkout: above all a virtualenv, whose pip would install there.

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
      const inside = fs.readdirSync(copy).map((name) => join(path, name));
      repointCopies(place, inside);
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
  if (inSite) return POINTER_FILE.test(inSite);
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
    return fits ? `#!${moved}${flags}\n` : pythonHeader(doubleQuoted(moved) + flags, '"$0"');
  });

/** Python trusts it while the source has the same time and size. */
function dropBytecode(source: string): void {
  const cache = join(dirname(source), '__pycache__');
  if (!fs.lstatSync(cache, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of fs.readdirSync(cache)) if (name.startsWith(basename(source, 'py'))) fs.rmSync(join(cache, name));
}
