// The environment of all that runs in a lane: workers, gates, setup, services and hooks.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { digestOf } from '../base/data.ts';
import { orUndefined } from '../base/errors.ts';
import { readIfThere } from '../base/files/files.ts';
import { folderNamedBy, isWithin, upFrom } from '../base/files/paths.ts';
import type { Project } from '../base/project.ts';
import type { Config } from '../config/types.ts';
import { type LaneEnvironment, placeInLane, withheld } from '../exec/environment.ts';
import { git, remembering } from '../lanes/git/git.ts';
import type { Lane } from '../lanes/lane.ts';
import { ownGlobalSettings } from '../lanes/own-git.ts';
import { cacheVariables } from '../sandbox/home.ts';
import { REGISTRY_VARIABLES, variablesInSettings } from '../sandbox/registry-logins.ts';
import { installs, type Purpose, toolsFolder } from './bounds.ts';
import { cacheFolder } from './caches.ts';
import { hasEditable } from './toolchains/editables.ts';
import { laneFolders, linksIn, pathEntries, stampOf, type Tools, type ToolsPlace } from './toolchains/place.ts';
import { interpreterAt, makeOverlay, ownPython } from './toolchains/python.ts';
import { doubleQuoted, headOf, put, pythonOf, shellScript } from './toolchains/scripts.ts';
import type { Use } from './workspace.ts';

const tracksPython = remembering(async ({ root }, commit: string) =>
  (await git(root, ['ls-tree', '-r', '-z', '--name-only', commit])).includes('.py\0'),
);

export async function environmentIn(lane: Lane, use: Use, purpose: Purpose): Promise<LaneEnvironment> {
  const { project, dir, cwd, notes } = lane;
  const secrets = secretsFor(project, use.config, purpose);
  const caches = use.isSandboxed && cacheVariables(cacheFolder(lane, use, purpose));
  const place = { checkout: project.root, dir };
  const hasPython = await tracksPython(project, notes.base ?? 'HEAD');
  const { variables, programs } = await ownTools({ ...place, cwd, folder: toolsFolder(lane), tracksPython: hasPython });
  const ofLane = { PITWALL_STEP: use.step, PITWALL_LANE: dir, GIT_CONFIG_GLOBAL: ownGlobalSettings(lane) };
  const logins = Object.fromEntries((use.forgeLogins ?? []).flatMap((name) => (process.env[name] ? [[name, '']] : [])));
  const all = { ...blanks(project, secrets), ...logins, ...variables, ...caches, ...ofLane };
  return { ...place, programs, secrets, variables: all };
}

export function secretsFor(project: Project, config: Config, purpose: Purpose): string[] {
  const { env } = config.sandbox.access;
  return installs(purpose) ? [...env, ...REGISTRY_VARIABLES, ...variablesInSettings(project)] : env;
}

/** Yarn and pnpm stop at a variable that their settings name and that is not set. */
function blanks(project: Project, secrets: string[]): Record<string, string> {
  const unset = withheld(secrets);
  const named = unset.length > 0 ? variablesInSettings(project) : [];
  return Object.fromEntries(named.flatMap((name) => (unset.includes(name) ? [[name, '']] : [])));
}

// The user's tools are set up for the checkout. These stand in for them in a lane, where variables alone cannot.

/** Makes what is missing in `folder`. It starts a process only to ask about a Python that is new to this process. */
export async function ownTools(place: ToolsPlace): Promise<Tools> {
  const [python, linked] = await Promise.all([ownPython(place), linkedPrograms(place)]);
  const programs = [...(python?.programs ?? []), ...linked];
  return { variables: { ...ownVariables(place), ...python?.variables }, programs };
}

// Tools that keep a project's state outside its folder, where lanes would share it or a clean proof would find it.

const CARGO_FOLDERS = { 'target-dir': 'CARGO_TARGET_DIR', 'build-dir': 'CARGO_BUILD_BUILD_DIR' };

function ownVariables(place: ToolsPlace): Record<string, string> {
  return {
    COMPOSE_PROJECT_NAME: process.env.COMPOSE_PROJECT_NAME || composeName(place),
    POETRY_VIRTUALENVS_IN_PROJECT: 'true',
    PIPENV_VENV_IN_PROJECT: '1',
    ...cargoFolders(place),
  };
}

/** Compose names containers and volumes after the folder, and a lane's has the checkout's name. */
function composeName({ cwd, dir }: ToolsPlace): string {
  const name = basename(cwd).toLowerCase();
  return [...(name.match(/[a-z0-9]+/g) ?? []), digestOf(dir).slice(0, 8)].join('-');
}

function cargoFolders(place: ToolsPlace): Record<string, string> {
  const homes = [...upFrom(place.cwd).map((folder) => join(folder, '.cargo')), folderNamedBy('CARGO_HOME', '.cargo')];
  const configs = homes.filter(existsSync).map((home) => ({ home, text: cargoConfig(home) }));
  const shared = Object.entries(CARGO_FOLDERS).filter(([key, variable]) => {
    const setting = new RegExp(`^[^#\\n]*\\b${key}["']?\\s*=\\s*["'](.)`, 'm');
    const nearest = configs.find(({ text }) => setting.test(text));
    if (!nearest || leadsToLane(process.env[variable], place)) return false;
    // A relative path starts beside the `.cargo` that sets it.
    return !isWithin(place.dir, nearest.home) || setting.exec(nearest.text)?.[1] === '/';
  });
  if (shared.length === 0) return {};
  const top = laneFolders(place).findLast((folder) => existsSync(join(folder, 'Cargo.toml'))) ?? place.cwd;
  return Object.fromEntries(shared.map(([, variable]) => [variable, join(top, 'target')]));
}

function cargoConfig(home: string): string {
  const file = ['config', 'config.toml'].map((name) => join(home, name)).find(existsSync);
  return (file && orUndefined(() => readFileSync(file, 'utf8'))) ?? '';
}

const leadsToLane = (path: string | undefined, place: ToolsPlace): boolean =>
  Boolean(path && (!isAbsolute(path) || placeInLane(path, place)));

// Programs on the user's PATH that run the checkout's code: `npm link`, a link in ~/.local/bin, `pipx install -e`.

/** A file of the project, from its top, or a script of a virtualenv that has the project as an editable install. */
type Linked = { name: string; file: string } | { name: string; script: string };

const scanned = new Map<string, { stamp?: number; links: Linked[] }>();

async function linkedPrograms(place: ToolsPlace): Promise<Tools['programs']> {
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
  const file = doubleQuoted(join(place.dir, link.file));
  // `npm link` makes the checkout's file executable, and the lane's build may not.
  const runner = /^#!([\w/. -]+)\n/.exec(headOf(join(place.checkout, link.file)))?.[1];
  const unmarked = runner ? [`[ -f ${file} ] && [ ! -x ${file} ] && exec ${runner} ${file} "$@"`] : [];
  return shellScript(...unmarked, `exec ${file} "$@"`);
}

async function toolStandIn(script: string, place: ToolsPlace): Promise<string | undefined> {
  const python = await interpreterAt(join(dirname(script), 'python'), place);
  if (!python) return undefined;
  const overlay = makeOverlay(join(place.folder, 'linked', digestOf(python.prefix)), python, place);
  return shellScript(`exec ${doubleQuoted(join(overlay, 'bin', basename(script)))} "$@"`);
}
