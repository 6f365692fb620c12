import { posix } from 'node:path';
import { quotedForShell } from '../../../base/text.ts';
import { depthOf, foldersWith, type Survey } from '../../../gates/calls/survey.ts';
import { argsAmong, ciCalls } from '../../commands/ci.ts';
import { ASIDE, type Toolchain } from '../toolchain.ts';
import { environmentFor } from './environments.ts';
import { lintersOf } from './linters.ts';
import { declaredIn } from './requirements.ts';

const PROJECT = /^(pyproject\.toml|setup\.py|requirements\.txt|Pipfile)$/;
const MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'requirements.txt',
  'Pipfile',
  'manage.py',
  'pytest.ini',
  'tox.ini',
];
const PYTEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;
const UNITTEST_FILE = /(?:^|\/)test[^/]*\.py$/;

export function python(survey: Survey): Toolchain | undefined {
  const testFile = survey.files.find((file) => PYTEST_FILE.test(file) && /^(?:tests?\/)?[^/]*$/.test(file));
  const manifest = MANIFESTS.find(survey.has) ?? testFile;
  // Other projects keep their documentation's or their tools' packages in such files.
  if (!manifest || !(ownCode(survey).length > 0 || survey.data('pyproject.toml').project)) return undefined;
  const test = testCommand(survey);
  const linters = lintersOf(survey);
  const isPytest = test?.startsWith('python -m pytest') === true;
  const tools = [...(isPytest ? ['pytest'] : []), ...linters.map(({ requirement }) => requirement)];
  const { name, setup, run } = environmentFor(survey, tools);
  const collects = collectStatic(survey);
  return {
    name: test?.includes('manage.py') ? `Django with ${name}` : name,
    manifest,
    setup,
    checks: [...linters.flatMap(({ commands }) => commands), ...(collects ? [collects.command] : [])].map(run),
    tests: test ? [run(test)] : [],
    leaves: ['__pycache__/', ...(collects?.leaves ?? [])],
  };
}

/** The Python files but for those of the projects in folders below. */
function ownCode(survey: Survey): string[] {
  const inner = foldersWith(survey, PROJECT).filter((folder) => folder !== '.' && !/^tests?(\/|$)/.test(folder));
  const isInner = (file: string) => inner.some((folder) => file.startsWith(`${folder}/`));
  return survey.files.filter((file) => file.endsWith('.py') && !ASIDE.test(posix.dirname(file)) && !isInner(file));
}

/** Nothing if there are no tests, since pytest fails then. */
function testCommand(survey: Survey): string | undefined {
  const own = ownCode(survey);
  const settings = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'pytest.ini'].map(survey.read).join('\n');
  const isSetForPytest = survey.has('pytest.ini') || /^\[(tool[.:])?pytest\b/m.test(settings);
  const hasUnittests = own.some((file) => UNITTEST_FILE.test(file));
  const hasPytests = own.some((file) => PYTEST_FILE.test(file)) || (hasUnittests && /^python_files\b/m.test(settings));
  const manage = own.find((file) => posix.basename(file) === 'manage.py' && depthOf(file) <= 2);
  const isFlask = manage && /flask/i.test(survey.read(manage));
  const knowsDjango = declaredIn(survey).has('pytest-django') && (isSetForPytest || survey.has('conftest.py'));

  if (manage && !isFlask && !(knowsDjango && hasPytests)) {
    // Django looks for tests from the current folder unless it is given another.
    const where = manage.includes('/') ? [posix.dirname(manage)] : [];
    return quotedForShell(['python', manage, 'test', ...where]);
  }
  const script = own.find((file) => /^(tests\/)?run_?tests\.py$/.test(file));
  if (script && !isSetForPytest) return `python ${script}`;
  if (hasPytests) return `python -m pytest ${quotedForShell(markersInCi(survey))}`.trim();
  const isUnittest = (file: string) => /^tests?\.py$/.test(file) && survey.read(file).includes('unittest');
  return own.some(isUnittest) ? 'python -m unittest' : undefined;
}

/** With a manifest of its static files, Django renders no page until they are collected. Other storages may upload them. */
function collectStatic(survey: Survey): { command: string; leaves: string[] } | undefined {
  const files = ownCode(survey).filter((file) => /(^|\/)settings(\/base)?\.py$/.test(file));
  const settings = files.map(survey.read).join('\n').replace(/#.*/g, '');
  const hasManifest = /(whitenoise|staticfiles)\.storage\.\w*Manifest/.test(settings);
  if (!survey.has('manage.py') || !hasManifest || settings.includes('storages.')) return undefined;
  const folder = /^STATIC_ROOT\b.*BASE_DIR\W+["']([\w-]+)/m.exec(settings)?.[1];
  return folder ? { command: 'python manage.py collectstatic --noinput', leaves: [`${folder}/`] } : undefined;
}

/** The tests that CI leaves out, as those that need a network, are left out here too. */
function markersInCi(survey: Survey): string[] {
  const markers = argsAmong(ciCalls(survey), /^py\.?test$/).map((args) => args.find((_, at) => args[at - 1] === '-m'));
  const leftOut = markers.find((marker) => marker?.startsWith('not '));
  return leftOut && !markers.includes(undefined) ? ['-m', leftOut] : [];
}
