import { posix } from 'node:path';
import { tableAt } from '../../base/data.ts';
import { quotedForShell } from '../../base/text.ts';
import { callsOf } from '../../gates/calls/calls.ts';
import { hasFile, type Survey } from '../../gates/calls/survey.ts';
import { isFit } from '../commands/unfit.ts';
import { looseLockfile, type Toolchain } from './toolchain.ts';

const LINTERS = [
  { from: /^laravel\/pint$/, settings: /^pint\.json$/, command: 'pint --test' },
  { from: /php-cs-fixer/, settings: /^\.php-cs-fixer(\.dist)?\.php$/, command: 'php-cs-fixer fix --dry-run --diff' },
  { from: /php_codesniffer|coding-standard|wpcs/, settings: /^\.?phpcs\.xml(\.dist)?$/, command: 'phpcs' },
  { from: /phpstan|larastan/, settings: /^phpstan(\.dist)?\.neon(\.dist)?$/, command: 'phpstan analyse --no-progress' },
  { from: /psalm/, settings: /^psalm\.xml(\.dist)?$/, command: 'psalm' },
];
const RUNNERS = { 'pestphp/pest': 'pest', 'phpunit/phpunit': 'phpunit', 'symfony/phpunit-bridge': 'simple-phpunit' };
const LARAVEL_KEY = '(test -f .env || (cp .env.example .env && php artisan key:generate))';

export function php(survey: Survey): Toolchain | undefined {
  if (!survey.has('composer.json')) return undefined;
  const manifest = survey.data('composer.json');
  const packages = Object.keys({ ...tableAt(manifest, 'require'), ...tableAt(manifest, 'require-dev') });
  const config = tableAt(manifest, 'config');
  const vendor = String(config['vendor-dir'] ?? 'vendor');
  const installed = (command: string) => `${quotedForShell([String(config['bin-dir'] ?? `${vendor}/bin`)])}/${command}`;
  const script = (...names: string[]) =>
    names
      .filter((name) => name in tableAt(manifest, 'scripts'))
      .map((name) => `composer ${name}`)
      .filter((command) => isFit(callsOf(command, survey)))
      .slice(0, 1);

  const hasSettings = hasFile(survey, /^phpunit(\.dist)?\.xml(\.dist)?$/);
  const folder = hasSettings ? '' : ['tests', 'test', 'Tests'].find(survey.has);
  const runner = Object.entries(RUNNERS).find(([name]) => packages.includes(name))?.[1];
  // PHPUnit often comes in through another package.
  const hasTests = folder !== undefined && (runner || hasSettings);
  const direct = hasTests ? [installed(`${runner ?? 'phpunit'} ${folder}`.trim())] : [];
  const tests = [...script('test', 'tests'), ...direct].slice(0, 1);
  const own = script('lint');
  const started = [...own, ...tests].flatMap((command) => callsOf(command, survey)).map(({ program }) => program);
  const linters = LINTERS.filter(
    ({ from, settings, command }) =>
      packages.some((name) => from.test(name)) &&
      hasFile(survey, settings) &&
      !started.includes(command.replace(/ .*/, '')),
  );
  const isLaravel = survey.has('artisan') && survey.has('.env.example');
  return {
    name: isLaravel ? 'Laravel' : 'composer',
    manifest: 'composer.json',
    setup: ['composer install --no-interaction', ...(isLaravel ? [LARAVEL_KEY] : [])],
    checks: [...own, ...linters.map(({ command }) => installed(command))],
    tests,
    leaves: [posix.join(vendor, '/'), ...(config.lock === false ? [] : looseLockfile(survey, 'composer.lock'))],
  };
}
