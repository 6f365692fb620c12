// Programs on the user's PATH that run the checkout's code: `npm link`, a link in ~/.local/bin, `pipx install -e`.
import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { digestOf } from '../../base/digest.ts';
import { readIfThere } from '../../base/files/files.ts';
import { placeInLane } from '../../exec/environment.ts';
import { hasEditable } from './editables.ts';
import { interpreterAt } from './interpreter.ts';
import { linksIn } from './links.ts';
import { makeOverlay } from './overlay.ts';
import { pathEntries, stampOf, type Tools, type ToolsPlace } from './place.ts';
import { headOf, put, pythonOf, quoted, shellScript } from './scripts.ts';

/** A file of the project, from its top, or a script of a virtualenv that has the project as an editable install. */
type Linked = { name: string; file: string } | { name: string; script: string };

const scanned = new Map<string, { stamp?: number; links: Linked[] }>();

export async function linkedPrograms(place: ToolsPlace): Promise<Tools['programs']> {
  const programs: Tools['programs'] = [];
  for (const entry of pathEntries()) {
    const links = linkedIn(entry, place);
    if (links.length === 0) continue;
    const folder = join(place.folder, 'linked', digestOf(entry));
    const scripts = await Promise.all(links.map(async (link) => [link.name, await standIn(link, place)] as const));
    if (readIfThere(`${folder}.made`) !== digestOf(scripts)) {
      rmSync(folder, { recursive: true, force: true });
      for (const [name, text] of scripts) if (text) put(join(folder, name), text, 0o755);
      put(`${folder}.made`, digestOf(scripts));
    }
    programs.push({ folder, before: entry });
  }
  return programs;
}

function linkedIn(entry: string, place: ToolsPlace): Linked[] {
  const [key, stamp] = [`${place.checkout}\0${entry}`, stampOf(entry)];
  const known = scanned.get(key);
  if (known && known.stamp === stamp) return known.links;
  const links = (placeInLane(entry, place) ? [] : linksIn(entry)).flatMap(({ name, target }): Linked[] => {
    const inLane = placeInLane(target, place);
    if (inLane) return [{ name, file: relative(place.dir, inLane) }];
    const venv = dirname(dirname(target));
    const isTool = existsSync(join(venv, 'pyvenv.cfg')) && pythonOf(target) && hasEditable(venv, place);
    return isTool ? [{ name, script: target }] : [];
  });
  scanned.set(key, { stamp, links });
  return links;
}

/** Not a link: where the lane lacked the file, a shell would pass over it and run the checkout's. */
async function standIn(link: Linked, place: ToolsPlace): Promise<string | undefined> {
  if ('script' in link) return toolStandIn(link.script, place);
  const file = quoted(join(place.dir, link.file));
  // `npm link` makes the checkout's file executable, and the lane's build may not.
  const runner = /^#!([\w/. -]+)\n/.exec(headOf(join(place.checkout, link.file)))?.[1];
  const unmarked = runner ? [`[ -f ${file} ] && [ ! -x ${file} ] && exec ${runner} ${file} "$@"`] : [];
  return shellScript(...unmarked, `exec ${file} "$@"`);
}

async function toolStandIn(script: string, place: ToolsPlace): Promise<string | undefined> {
  const python = await interpreterAt(join(dirname(script), 'python'), place);
  if (!python) return undefined;
  const overlay = makeOverlay(join(place.folder, 'linked', digestOf(python.prefix)), python, place);
  return shellScript(`exec ${quoted(join(overlay, 'bin', basename(script)))} "$@"`);
}
