// Installs the pinned npm tools outside the package, and checks that the system's are there.
import { execa } from 'execa';
import { installOutside } from '../../../scripts/outside.js';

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
  provide('modules', await installOutside('hooks', PINS));
}
