// Installs the pinned npm tools outside the package, and checks that the system's are there.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const PINS = {
  husky: '9.1.7',
  'lint-staged': '15.5.2',
  prettier: '3.3.3',
  '@commitlint/cli': '19.8.1',
  '@commitlint/config-conventional': '19.8.1',
};
const DEBIAN_PACKAGES = { 'git-lfs': 'git-lfs', gpg: 'gnupg', 'ssh-keygen': 'openssh-client' };

export default async function install({ provide }) {
  for (const [program, name] of Object.entries(DEBIAN_PACKAGES)) {
    const { failed } = await execa('sh', ['-c', `command -v ${program}`], { reject: false });
    if (failed) throw new Error(`These tests need ${program}. On Debian or Ubuntu: apt-get install ${name}`);
  }
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const folder = join(cache, 'pitwall-repositories', Object.values(PINS).join('-'));
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: PINS }));
    await execa('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error'], {
      cwd: folder,
      stdio: 'inherit',
    });
    writeFileSync(done, '');
  }
  provide('modules', join(folder, 'node_modules'));
}
