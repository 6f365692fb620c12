import { stringsIn, type Table, tableAt } from '../base/data.ts';
import { findProgram } from '../exec/find-program.ts';
import type { Survey, Toolchain } from './survey.ts';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini', 'tox.ini'];
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;
const REQUIREMENTS = /^(?:(?:dev|test)[-_])?requirements(?:[-_/](?:dev|tests?))?\.txt$/;

type Commands = Pick<Toolchain, 'name' | 'setup' | 'gates'>;

export function pythonToolchain(survey: Survey): Toolchain | undefined {
  const testFile = survey.files.find((file) => TEST_FILE.test(file) && /^(?:tests?\/)?[^/]*$/.test(file));
  const manifest = MANIFESTS.find(survey.has) ?? testFile;
  if (!manifest) return undefined;
  const { name, setup, gates } = withUv(survey) ?? withPoetry(survey) ?? withPip(survey);
  // pytest fails when it finds no test.
  const hasTests = survey.files.some((file) => TEST_FILE.test(file));
  return { name, manifest, setup, gates: hasTests ? gates : [], leaves: '__pycache__' };
}

function withUv(survey: Survey): Commands | undefined {
  const isTop = (folder: string) =>
    folder === '.' || 'workspace' in tableAt(survey.toml(`${folder}/pyproject.toml`), 'tool', 'uv');
  const lockfiles = survey.folders.filter(isTop).map((folder) => `${folder}/uv.lock`);
  const lockfile = lockfiles.find(survey.has);
  const project = survey.toml('pyproject.toml');
  if (!survey.has('pyproject.toml') || !(lockfile || tableAt(project, 'tool').uv)) return undefined;
  const home = homeOfPytest(project);
  const group = home?.group && home.group !== 'dev' ? ` --group ${home.group}` : '';
  const part = home?.extra ? ` --extra ${home.extra}` : group;
  return {
    name: 'uv',
    setup: [`uv sync${lockfile && survey.isCommitted(lockfile) ? ' --locked' : ''}${part}`],
    gates: [`uv run${home ? part : ' --with pytest'} python -m pytest`],
  };
}

function withPoetry(survey: Survey): Commands | undefined {
  if (!survey.has('poetry.lock')) return undefined;
  return { name: 'poetry', setup: ['poetry install'], gates: ['poetry run python -m pytest'] };
}

/** An editable install on the PATH imports the Human's checkout, so the lane's own code must come first. */
function withPip(survey: Survey): Commands {
  const isSrcLayout = survey.files.some((file) => /^src\/.*\.py$/.test(file));
  const path = isSrcLayout ? 'PYTHONPATH="$PWD/src" ' : '';
  const project = survey.toml('pyproject.toml');
  const requirements = survey.files.filter((file) => REQUIREMENTS.test(file)).map((file) => `-r ${file}`);
  const needsPackages =
    requirements.length > 0 ||
    stringsIn(tableAt(project, 'project').dependencies).length > 0 ||
    /install_requires/.test(survey.read('setup.py') + survey.read('setup.cfg'));
  if (findProgram('pytest') && !needsPackages && !survey.has('.venv') && !survey.has('venv')) {
    return { name: 'pytest', setup: [], gates: [`${path}python3 -m pytest`] };
  }
  const home = homeOfPytest(project);
  const isPackage = 'project' in project || 'build-system' in project || survey.has('setup.py');
  const packages = [
    ...requirements,
    ...(isPackage ? [home?.extra ? `-e '.[${home.extra}]'` : '-e .'] : []),
    ...(home?.group ? [`--group ${home.group}`] : []),
    'pytest',
  ];
  const setup = [
    'python3 -m venv .venv',
    "echo '*' > .venv/.gitignore",
    // Only a recent pip knows dependency groups.
    ...(home?.group ? ['.venv/bin/pip install -q --upgrade pip'] : []),
    `.venv/bin/pip install -q ${packages.join(' ')}`,
  ];
  return { name: 'pytest', setup, gates: [`${path}.venv/bin/python -m pytest`] };
}

/** The list in pyproject.toml that brings in pytest, if any does. */
function homeOfPytest(project: Table): { extra?: string; group?: string } | undefined {
  const hasPytest = (list: unknown) => stringsIn(list).some((name) => name.startsWith('pytest'));
  // The name goes into a shell command.
  const listIn = (table: Table) => Object.keys(table).find((name) => /^[\w-]+$/.test(name) && hasPytest(table[name]));
  if (hasPytest([tableAt(project, 'project').dependencies, tableAt(project, 'tool', 'uv')['dev-dependencies']]))
    return {};
  const extra = listIn(tableAt(project, 'project', 'optional-dependencies'));
  const group = listIn(tableAt(project, 'dependency-groups'));
  if (extra) return { extra };
  return group ? { group } : undefined;
}
