// The policy of the sandbox for each kind of launch in a lane.

import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { namesIn, readIfThere } from '../base/files/files.ts';
import { isWithin, realOrFuturePath } from '../base/files/paths.ts';
import { packagePath } from '../base/package.ts';
import { userConfigPath, userStateDir } from '../base/project.ts';
import { OPEN, PROVIDER, REGISTRIES } from '../config/access.ts';
import type { Lane } from '../lanes/lane.ts';
import { copyStandIns } from '../sandbox/confine.ts';
import { cachesIn, homeFolders, homes, installPaths, placesOf, programsOnPath, toolchains } from '../sandbox/home.ts';
import { registryHosts } from '../sandbox/network/registries.ts';
import type { Policy } from '../sandbox/policy.ts';
import { registryLogins, registrySettings, withoutLogins } from '../sandbox/registry-logins.ts';
import { cacheFolder } from './caches.ts';
import type { Use } from './workspace.ts';

/** A `reader` is a worker that may change nothing. A service counts as a gate, and so does a hook. */
export type Purpose = 'worker' | 'reader' | 'setup' | 'gate';

/** What one launch needs beyond what all get. */
export interface Needs {
  purpose: Purpose;
  read?: string[];
  write?: string[];
  /** The ports of the lane's services, and the one that it serves itself. */
  ports?: number[];
  serves?: number;
  /** Where hosts that a closed network refuses are noted. */
  refusedLog: string;
}

// Other people's, and Windows' under WSL.
const HOMES = ['/home', '/root', '/Users', '/mnt/c/Users'];
// Running services, and what only root may read.
const PRIVATE = ['/run', '/tmp', '/var/tmp', '/etc/shadow', '/etc/gshadow', '/etc/ssl/private'];

// Each may be a link to a place that is not hidden.
const LOGINS = ['.ssh', '.aws', '.gnupg', '.kube', '.netrc', '.config/gh', '.config/glab-cli', '.config/gcloud'];

const OWN_FILES = ['dist', 'VERSION', 'package.json'];

export const installs = (purpose: Purpose): boolean => purpose !== 'gate';

export const toolsFolder = (lane: Lane): string => `${lane.dir}.tools`;

/** Emptied whenever the lane is checked out. */
export const throwawayFolders = (lane: Lane) => ({ tmp: `${lane.dir}.tmp`, scratch: join(lane.home, 'sandbox') });

export function policyFor(lane: Lane, use: Use, needs: Needs): Policy {
  const { access } = use.config.sandbox;
  const { root, commonDir, lanesDir } = lane.project;
  const { purpose, read = [], write = [], ports = [], serves, refusedLog } = needs;
  const folders = throwawayFolders(lane);
  const caches = cacheFolder(lane, use, purpose);
  const repository = [root, basename(commonDir) === '.git' ? dirname(commonDir) : commonDir];
  const pitwalls = [userStateDir(), dirname(userConfigPath()), dirname(lanesDir)].map(realOrFuturePath);
  // A repository of dotfiles holds the home folder, which is hidden as such.
  const sealed = repository.filter((folder) => !homes().some((home) => isWithin(folder, home)));
  const ofHome = homeFolders();
  const isTheUsers = (path: string) =>
    ofHome.every((home) => !isWithin(path, home)) &&
    [...sealed, ...pitwalls].every((folder) => !isWithin(folder, path));
  const tools = [...toolchains(), ...programsOnPath()].filter(isTheUsers);
  const own = [...installPaths(process.execPath), ...OWN_FILES.map((name) => packagePath(name))];
  mkdirSync(toolsFolder(lane), { recursive: true });
  const settings = registrySettings();
  const registries = installs(purpose) ? [...settings, ...registryLogins()] : [];
  const personal = [...HOMES, ...PRIVATE, ...ofHome, ...LOGINS.flatMap(placesOf), ...movedLogins()];
  const hosts = access.network.flatMap((host) =>
    host === REGISTRIES ? registryHosts() : host === PROVIDER ? [] : host,
  );
  return {
    ...folders,
    hidden: [...personal, ...pitwalls, ...repository, ...worktreesOf(commonDir), ...userTemporaries()],
    sealed,
    read: ['/etc/resolv.conf', ...tools, ...own, ...objectStores(commonDir), ...registries, ...read, ...access.read],
    write: [lane.dir, toolsFolder(lane), caches, ...write, ...access.write],
    standIns: [
      ...cachesIn(caches),
      ...(installs(purpose) ? [] : copyStandIns(settings, folders.scratch, withoutLogins)),
    ],
    network: hosts.includes(OPEN)
      ? undefined
      : { hosts: [...hosts, ...ports.map((port) => `localhost:${port}`)], serves, refusedLog },
  };
}

const movedLogins = (): string[] =>
  [process.env.GH_CONFIG_DIR, process.env.GLAB_CONFIG_DIR].flatMap((dir) => dir || []);

/** Apple's tools need the user's own, where Seatbelt refuses the sockets. */
const userTemporaries = (): string[] =>
  process.platform === 'darwin' ? [] : [tmpdir(), process.env.XDG_RUNTIME_DIR ?? '/run'];

function worktreesOf(commonDir: string): string[] {
  const records = namesIn(join(commonDir, 'worktrees')).map((name) => join(commonDir, 'worktrees', name));
  return records.map((record) => dirname(resolve(record, readIfThere(join(record, 'gitdir'))?.trim() ?? '.git')));
}

/** The checkout may borrow objects in its turn. */
function objectStores(commonDir: string): string[] {
  const borrowed = (readIfThere(join(commonDir, 'objects/info/alternates')) ?? '').split('\n').filter(Boolean);
  const own = ['objects', 'lfs/objects'].map((name) => join(commonDir, name));
  return [...own, ...borrowed.map((path) => resolve(commonDir, 'objects', path))];
}
