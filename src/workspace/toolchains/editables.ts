// The files by which `pip install -e` and its like tie a folder of packages to the checkout.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { intoLane, placeInLane, type Tops } from '../../exec/environment.ts';
import { linksIn } from './links.ts';
import { ifReadable } from './place.ts';
import { put } from './scripts.ts';

/** From the top of `site-packages`. The modules are the import hooks of setuptools, Hatch, PDM, Meson and others. */
export const POINTER = /^([^/]+\.(pth|egg-link)|_[^/]*editable[^/]*\.py|[^/]+\.dist-info\/direct_url\.json)$/;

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
    if (!inLane || existsSync(join(copies, name))) continue;
    mkdirSync(copies, { recursive: true });
    symlinkSync(inLane, join(copies, name));
  }
  // Each is read as if it lay in `site`, which its relative lines and namespace packages rely on.
  const lists = listed(site)
    .filter((name) => /^[^.].*\.pth$/.test(name))
    .map((name) => (existsSync(join(copies, name)) ? join(copies, name) : name))
    .map((file) => `import site; site.addpackage(${inPython(site)}, ${inPython(file)}, None)`);
  return [`import sys; sys.path += [p for p in ${inPython([copies, site])} if p not in sys.path]`, ...lists];
}

export const hasEditable = (venv: string, lane: Tops): boolean =>
  listed(join(venv, 'lib')).some((name) => movedPointers(join(venv, 'lib', name, 'site-packages'), lane).length > 0);

/** A pointer's text for the lane. */
export function repointed(name: string, text: string, lane: Tops): string {
  if (!name.endsWith('direct_url.json')) return intoLane(text, lane);
  return text.replace(/file:\/\/[^"]+/, (url) => {
    const inLane = ifReadable(() => placeInLane(fileURLToPath(url), lane));
    return inLane ? pathToFileURL(inLane).href : url;
  });
}

function movedPointers(site: string, lane: Tops): { name: string; text: string }[] {
  return listed(site)
    .map((name) => (name.endsWith('.dist-info') ? `${name}/direct_url.json` : name))
    .filter((name) => POINTER.test(name) && existsSync(join(site, name)))
    .flatMap((name) => {
      const written = ifReadable(() => readFileSync(join(site, name), 'utf8')) ?? '';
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
  const source = resolve(dirname(link), readFileSync(link, 'utf8').split('\n')[0] ?? '');
  for (const name of listed(source)) if (name.endsWith('.egg-info')) copyFolder(join(source, name), copies);
}

const copyFolder = (folder: string, into: string): void =>
  cpSync(folder, join(into, basename(folder)), { recursive: true, dereference: true });

const listed = (folder: string): string[] => ifReadable(() => readdirSync(folder).sort()) ?? [];

/** In ASCII, since an older Python reads a `.pth` file by the locale. */
const inPython = (value: string | string[]): string =>
  JSON.stringify(value).replace(/[^ -~]/gu, (sign) => `\\U${sign.codePointAt(0)?.toString(16).padStart(8, '0')}`);
