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
    folder === '.' || survey.read(`${folder}/pyproject.toml`).includes('[tool.uv.workspace]');
  const lockfile = survey.folders
    .filter(isTop)
    .map((folder) => `${folder}/uv.lock`)
    .find(survey.has);
  const project = survey.read('pyproject.toml');
  if (!project || !(lockfile || /^\[tool\.uv[\].]/m.test(project))) return undefined;
  const home = homeOfPytest(project);
  const part = home?.extra
    ? ` --extra ${home.extra}`
    : home?.group && home.group !== 'dev'
      ? ` --group ${home.group}`
      : '';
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
  const project = survey.read('pyproject.toml');
  const requirements = survey.files.filter((file) => REQUIREMENTS.test(file)).map((file) => `-r ${file}`);
  const needsPackages =
    requirements.length > 0 ||
    /^dependencies\s*=\s*\[\s*["'#]/m.test(project) ||
    /install_requires/.test(survey.read('setup.py') + survey.read('setup.cfg'));
  if (findProgram('pytest') && !needsPackages && !survey.has('.venv') && !survey.has('venv')) {
    return { name: 'pytest', setup: [], gates: [`${path}python3 -m pytest`] };
  }
  const home = homeOfPytest(project);
  const isPackage = /^\[(?:project|build-system)\]/m.test(project) || survey.has('setup.py');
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
function homeOfPytest(project: string): { extra?: string; group?: string } | undefined {
  let [table, key] = ['', ''];
  for (const line of project.split('\n')) {
    table = /^\[+([^\]]+)\]/.exec(line)?.[1] ?? table;
    key = /^"?([\w-]+)"?\s*=/.exec(line)?.[1] ?? key;
    if (!/^[^#]*["']pytest/.test(line)) continue;
    if (table === 'project.optional-dependencies') return { extra: key };
    if (table === 'dependency-groups') return { group: key };
    if (key.endsWith('dependencies') && (table === 'project' || table === 'tool.uv')) return {};
  }
  return undefined;
}
