// The sandbox on macOS. Seatbelt can refuse a path but not put another in its place, so stand-ins are reached through a
// home folder of links.
import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isWithin, realOrFuturePath } from '../base/files/paths.ts';
import { type Mount, type Policy, planMounts, shows } from './policy.ts';

// Later rules win. Apple's tools keep caches under /var/folders whatever TMPDIR says, and names are resolved by a socket.
const BASE = `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath "/dev") (subpath "/private/var/folders"))
(deny network-outbound (remote unix-socket))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
(deny signal)
(allow signal (target same-sandbox))
(deny appleevent-send lsopen job-creation)`;

const ONLY_LOOPBACK = `(deny network-outbound (remote ip))
(allow network-outbound (remote ip "localhost:*"))`;

export function inSeatbelt(policy: Policy, argv: string[]): string[] {
  const mounts = planMounts({ ...policy, write: [...policy.write, policy.tmp] });
  const home = linkedHome(mounts, policy.scratch);
  const variables = [
    `HOME=${home}`,
    `TMPDIR=${policy.tmp}`,
    `MAVEN_OPTS=${process.env.MAVEN_OPTS ?? ''} -Duser.home=${home}`,
    `GRADLE_USER_HOME=${home}/.gradle`,
  ];
  const profile = seatbeltProfile([...mounts, { path: home, mode: 'write' }], policy.network !== undefined);
  return ['/usr/bin/sandbox-exec', '-p', profile, '/usr/bin/env', ...variables, ...argv];
}

export function seatbeltProfile(mounts: Mount[], isClosed: boolean): string {
  const [own, standIns] = [mounts.filter(({ from }) => !from), mounts.filter(({ from }) => from)];
  return [BASE, ...(isClosed ? [ONLY_LOOPBACK] : []), ...[...own, ...standIns].map(ruleFor)].join('\n');
}

function ruleFor({ path, mode, from = path }: Mount): string {
  const where = `(subpath ${JSON.stringify(from)})`;
  // A folder on the way to one that is shown must still be found.
  if (mode === 'hidden' || mode === 'sealed')
    return `(deny file-read* file-write* ${where})\n(allow file-read-metadata (require-all ${where} (vnode-type DIRECTORY SYMLINK)))`;
  if (mode === 'read') return `(allow file-read* ${where})`;
  return `(allow file-read* file-write* ${where})\n(allow network-outbound (remote unix-socket ${where}))`;
}

/** A link for each of the outermost things that are shown in the user's home. */
export function linkedHome(mounts: Mount[], scratch: string): string {
  const [real, home] = [realOrFuturePath(homedir()), mkdtempSync(join(scratch, 'home-'))];
  const linked: string[] = [];
  for (const mount of mounts) {
    const { path, from = path } = mount;
    const isLinked = linked.some((folder) => isWithin(folder, path));
    if (!isWithin(real, path) || path === real || isLinked || !(shows(mount) || mount.from)) continue;
    const link = home + path.slice(real.length);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(from, link);
    linked.push(path);
  }
  return home;
}
