// What a failed command seems to have wanted from outside its sandbox. A kernel does not say, so this reads its words.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expandHome, inHome, isWithin } from '../base/files/paths.ts';
import type { Access } from '../config/access.ts';
import { homeFolders, installPaths } from './home.ts';
import { mountOver, type Policy, planMounts, shows } from './policy.ts';

const COMPLAINT =
  /ENOENT|EACCES|EPERM|ECONNREFUSED|no such file|not found|not exist|denied|not permitted|cannot|can't|could not|unable to|missing/i;
const READ_ONLY = /EROFS|read-only file system/i;
const WANTS_DOCKER = /docker(\.sock| daemon| API| environment)|container runtime|podman\.sock/i;
const PATH = /(?<![\w.~:/-])(?:\/|~\/|\$\{?HOME\}?\/)[^\s'"`’:;,()<>|&]+|(?<=unix:\/\/)\/[^\s'"`]*[\w]/g;
const MOST = 10;

/** `scripts` are the command and what it starts, which may name a path and fail without a word. */
export function deniedPaths(policy: Policy, output: string, scripts: string): Pick<Access, 'read' | 'write'> {
  const mounts = planMounts(policy);
  const lines = output.split('\n').filter((line) => line.length < 2000);
  const named = (text: string) => (text.match(PATH) ?? []).map((path) => expandHome(path).replace(/\.$/, ''));
  const isSocket = (path: string) => statSync(path).isSocket();
  // The whole of a folder that the sandbox exists to hide is never offered.
  const mayBeGranted = (path: string) =>
    ![...policy.hidden, ...policy.sealed, ...homeFolders(), '/tmp'].some((root) => isWithin(path, root)) &&
    !/^\/(proc|sys|dev)\//.test(path);
  const existing = (paths: string[]) =>
    [...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)))].filter(mayBeGranted);
  const refusedWrites = named(lines.filter((line) => READ_ONLY.test(line)).join('\n'));
  const changed = existing(refusedWrites.map((path) => (existsSync(path) ? path : dirname(path))));
  const complained = named([...lines.filter((line) => COMPLAINT.test(line)), scripts].join('\n'));
  const wanted = existing([...complained, ...(WANTS_DOCKER.test(output) ? dockerSockets() : [])]);
  // A program needs its install, and may be a link whose end can be seen.
  const programs = complained
    .filter((path) => /\/bin\/[^/]+$/.test(path))
    .flatMap(installPaths)
    .filter((path) => existsSync(path) && mayBeGranted(path));
  const isWritable = (path: string) => shows(mountOver(mounts, path)) && mountOver(mounts, path).mode === 'write';
  return {
    read: [...new Set([...wanted, ...programs])]
      .filter((path) => !isSocket(path) && !changed.includes(path) && !shows(mountOver(mounts, path)))
      .slice(0, MOST),
    write: [...changed, ...wanted.filter(isSocket)].filter((path) => !isWritable(path)).slice(0, MOST),
  };
}

function dockerSockets(): string[] {
  const { DOCKER_HOST = '', XDG_RUNTIME_DIR = '/run' } = process.env;
  if (DOCKER_HOST) return [DOCKER_HOST.replace('unix://', '')];
  const rootless = ['docker.sock', 'podman/podman.sock'].map((name) => join(XDG_RUNTIME_DIR, name));
  return ['/var/run/docker.sock', ...rootless, inHome('.docker/run/docker.sock')]
    .filter((path) => existsSync(path))
    .slice(0, 1);
}
