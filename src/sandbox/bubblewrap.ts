// The sandbox on Linux and WSL. It has no --die-with-parent, since a run outlives its engine and needs time to clean up.
import { realpathSync, statSync } from 'node:fs';
import { orUndefined } from '../base/errors.ts';
import { readIfThere } from '../base/files/files.ts';
import { linkStats } from '../base/files/paths.ts';
import { findProgram } from '../exec/find-program.ts';
import { type Mount, mountOver, type Policy, planMounts, shows } from './policy.ts';

const NAMESPACES = ['--unshare-user', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL'];

export function inBubblewrap(policy: Policy, argv: string[]): string[] {
  const tmp = { path: '/tmp', from: policy.tmp, writable: true };
  const mounts = planMounts({ ...policy, standIns: [...policy.standIns, tmp] });
  return [
    findProgram('bwrap') ?? 'bwrap',
    ...NAMESPACES,
    ...(policy.network ? ['--unshare-net'] : []),
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...mounts.flatMap(argumentsFor),
    ...socketsSeenThrough(mounts).flatMap((path) => ['--ro-bind', '/dev/null', path]),
    ...mounts.flatMap(({ path, mode }) => (mode === 'sealed' ? ['--remount-ro', path] : [])),
    ...['--setenv', 'TMPDIR', '/tmp', '--unsetenv', 'TMP', '--unsetenv', 'TEMP', '--'],
    ...argv,
  ];
}

function argumentsFor({ path, mode, from = path }: Mount): string[] {
  if (mode === 'hidden' || mode === 'sealed')
    return statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? ['--tmpfs', path]
      : ['--ro-bind', '/dev/null', path];
  if (mode === 'read') return ['--ro-bind-try', from, path];
  return [path.startsWith('/dev/') ? '--dev-bind-try' : '--bind-try', from, path];
}

/** A socket takes connections on a read-only mount too. One that was granted by its own name stays. */
function socketsSeenThrough(mounts: Mount[]): string[] {
  const listening = (readIfThere('/proc/net/unix') ?? '').matchAll(/ 00010000 \w+ \w+ +\d+ (\/.*)/g);
  const named = [process.env.SSH_AUTH_SOCK, process.env.DOCKER_HOST?.replace('unix://', '')];
  return [...new Set([...[...listening].map(([, path]) => path), ...named])]
    .flatMap((path) => (path && orUndefined(() => realpathSync(path))) || [])
    .filter((path) => linkStats(path)?.isSocket())
    .filter((path) => {
      const over = mountOver(mounts, path);
      return shows(over) && over.mode === 'read' && over.path !== path && !path.startsWith('/dev/');
    });
}
