// Tools that keep a project's state outside its folder, where lanes would share it or a clean proof would find it.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';
import { digestOf } from '../../base/digest.ts';
import { isWithin } from '../../base/files/paths.ts';
import { placeInLane } from '../../exec/environment.ts';
import { ifReadable, laneFolders, type ToolsPlace, upFrom } from './place.ts';

const CARGO_FOLDERS = { 'target-dir': 'CARGO_TARGET_DIR', 'build-dir': 'CARGO_BUILD_BUILD_DIR' };

export function ownVariables(place: ToolsPlace): Record<string, string> {
  return {
    COMPOSE_PROJECT_NAME: process.env.COMPOSE_PROJECT_NAME || composeName(place),
    POETRY_VIRTUALENVS_IN_PROJECT: 'true',
    PIPENV_VENV_IN_PROJECT: '1',
    ...cargoFolders(place),
  };
}

/** Compose names containers and volumes after the folder, and a lane's has the checkout's name. */
function composeName({ cwd, dir }: ToolsPlace): string {
  const words =
    basename(cwd)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return [...words, digestOf(dir).slice(0, 8)].join('-');
}

function cargoFolders(place: ToolsPlace): Record<string, string> {
  const homes = [
    ...upFrom(place.cwd).map((folder) => join(folder, '.cargo')),
    process.env.CARGO_HOME || join(homedir(), '.cargo'),
  ].filter(existsSync);
  const configs = homes.map((home) => ({ home, text: cargoConfig(home) }));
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
  return (file && ifReadable(() => readFileSync(file, 'utf8'))) ?? '';
}

const leadsToLane = (path: string | undefined, place: ToolsPlace): boolean =>
  Boolean(path && (!isAbsolute(path) || placeInLane(path, place)));
