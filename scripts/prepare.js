// Builds the package, also where npm has not installed the build's tools: in a fresh clone, and before npm 12 in a
// global install from git, whose inner `npm install` inherits `--global`.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join, sep } from 'node:path';

const { npm_execpath, npm_config_cache, npm_config_global_prefix, npm_package_name, _PACOTE_NO_PREPARE_ } = process.env;

if (!existsSync('node_modules/esbuild')) {
  const flags = [
    '--global=false',
    '--location=project',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  // `npm pack` prints the tarball's name on stdout.
  execFileSync(process.execPath, [npm_execpath, 'ci', ...flags], { stdio: ['ignore', 2, 2] });
}
execFileSync(process.execPath, ['scripts/build.js', '--clean'], { stdio: 'inherit' });

// That inner install also puts a link to npm's temporary clone where the package belongs. The outer one, which runs
// this script next, would unpack through the link, delete the clone and report success.
if (npm_config_global_prefix && !_PACOTE_NO_PREPARE_) {
  const installed = join(npm_config_global_prefix, 'lib', 'node_modules', npm_package_name);
  const isLinkedHere =
    existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync(installed) === process.cwd();
  if (isLinkedHere && existsSync(npm_config_cache) && process.cwd().startsWith(realpathSync(npm_config_cache) + sep)) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
