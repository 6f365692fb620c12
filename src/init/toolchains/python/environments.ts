// How a lane gets a Python project's packages, and the tools that its gates start.
import { tableAt, union } from '../../../base/data.ts';
import { quotedForShell } from '../../../base/text.ts';
import { findProgram } from '../../../exec/find-program.ts';
import { hasFile, type Survey } from '../../../gates/calls/survey.ts';
import {
  basePackages,
  listsFor,
  looseRequirements,
  type OptionalList,
  packageOf,
  packagesInFiles,
  requirementFiles,
} from './requirements.ts';

interface Environment {
  name: string;
  setup: string[];
  run(command: string): string;
}

/** `tools` are requirements, such as `ruff==0.12.0`. The project's own version of one wins. */
export const environmentFor = (survey: Survey, tools: string[]): Environment =>
  withUv(survey, tools) ?? withManager(survey, tools) ?? withPip(survey, tools);

function plan(survey: Survey, tools: string[], given: string[]): { lists: OptionalList[]; missing: string[] } {
  const lists = listsFor(survey, tools.map(packageOf), given);
  const installed = [...given, ...lists.flatMap(({ packages }) => packages)];
  return { lists, missing: tools.filter((tool) => !installed.includes(packageOf(tool))) };
}

function withUv(survey: Survey, tools: string[]): Environment | undefined {
  const project = survey.data('pyproject.toml');
  const isTop = (folder: Survey) =>
    folder === survey || 'workspace' in tableAt(folder.data('pyproject.toml'), 'tool', 'uv');
  const locked = survey.upward().find((folder) => isTop(folder) && folder.has('uv.lock'));
  if (!survey.has('pyproject.toml') || !(locked || tableAt(project, 'tool').uv)) return undefined;
  const { lists, missing } = plan(survey, tools, basePackages(survey));
  const options = lists
    .flatMap(({ kind, name }) => (kind === 'group' && name === 'dev' ? [] : ` --${kind} ${name}`))
    .join('');
  const borrowed = (command: string) =>
    missing.filter((tool) => command.split(' ').includes(packageOf(tool))).map((tool) => ` --with ${tool}`);
  return {
    name: 'uv',
    setup: [`uv sync${locked?.isCommitted('uv.lock') ? ' --locked' : ''}${options}`],
    run: (command) => `uv run${options}${borrowed(command).join('')} ${command}`,
  };
}

function withManager(survey: Survey, tools: string[]): Environment | undefined {
  const isPoetry =
    survey.has('poetry.lock') || 'dependencies' in tableAt(survey.data('pyproject.toml'), 'tool', 'poetry');
  const name = isPoetry ? 'poetry' : survey.has('Pipfile') ? 'pipenv' : undefined;
  if (!name) return undefined;
  const { lists, missing } = plan(survey, tools, basePackages(survey));
  const options = lists.map((list) => ` --${list.kind === 'extra' ? 'extras' : 'with'} ${list.name}`).join('');
  const pipenv = survey.isCommitted('Pipfile.lock') ? 'pipenv sync --dev' : 'pipenv install --dev --skip-lock';
  const more = missing.length > 0 ? [`${name} run pip install -q ${missing.join(' ')}`] : [];
  return {
    name,
    setup: [isPoetry ? `poetry install${options}` : pipenv, ...more],
    run: (command) => `${name} run ${command}`,
  };
}

function withPip(survey: Survey, tools: string[]): Environment {
  const project = survey.data('pyproject.toml');
  const files = requirementFiles(survey);
  const given = [...basePackages(survey), ...packagesInFiles(survey, files)];
  const loose = looseRequirements(survey).filter((each) => !tools.map(packageOf).includes(packageOf(each)));
  const { lists, missing } = plan(survey, union(tools, loose), given);
  // An editable install on the PATH imports the user's checkout, so the lane's own code must come first.
  const path = hasFile(survey, /^src\/.*\.py$/) ? 'PYTHONPATH="$PWD/src" ' : '';
  const needsInstall =
    files.length + given.length + lists.length + loose.length > 0 ||
    tools.some((tool) => tool !== 'pytest') ||
    'scripts' in tableAt(project, 'project') ||
    /install_requires|console_scripts/.test(survey.read('setup.py') + survey.read('setup.cfg'));
  // A project that names no package leans on what the user's own Python has.
  if (!needsInstall && (tools.length === 0 || findProgram('pytest')) && !survey.has('.venv') && !survey.has('venv'))
    return { name: 'Python', setup: [], run: (command) => path + command.replace(/^python /, 'python3 ') };

  const named = (kind: string) => lists.flatMap((list) => (list.kind === kind ? list.name : []));
  const [extras, groups] = [named('extra'), named('group')];
  const isPackage = canBeInstalled(survey);
  const listsOwn = !isPackage && (extras.length > 0 || 'dependencies' in tableAt(project, 'project'));
  const packages = [
    ...[...files, ...(listsOwn ? [LISTED] : [])].flatMap((file) => ['-r', file]),
    ...(isPackage ? ['-e', extras.length > 0 ? `.[${extras.join()}]` : '.'] : []),
    ...groups.flatMap((group) => ['--group', group]),
    ...missing,
  ];
  const setup = [
    'python3 -m venv .venv',
    "echo '*' > .venv/.gitignore",
    ...(listsOwn ? [listDependencies(extras)] : []),
    // Only a recent pip knows dependency groups.
    ...(groups.length > 0 ? ['.venv/bin/pip install -q --upgrade pip'] : []),
    ...(packages.length > 0 ? [`.venv/bin/pip install -q ${quotedForShell(packages)}`] : []),
  ];
  // Tests may start the project's own programs, so these must be on the PATH.
  const active = `. .venv/bin/activate && ${isPackage ? '' : path}`;
  return { name: 'pip', setup, run: (command) => (command.startsWith('python ') ? active : '.venv/bin/') + command };
}

/** With no build settings, setuptools refuses to choose among several packages, as an application has them. */
function canBeInstalled(survey: Survey): boolean {
  const project = survey.data('pyproject.toml');
  if ('build-system' in project || survey.has('setup.py') || tableAt(project, 'tool').setuptools) return true;
  const packages = survey.files.filter((file) => /^(?!tests?\/|docs\/)\w+\/__init__\.py$/.test(file));
  return 'project' in project && !survey.has('manage.py') && packages.length <= 1;
}

const LISTED = '.venv/requirements.txt';

/** pip cannot install a project's dependencies without the project. */
function listDependencies(extras: string[]): string {
  const lists = ['*p.get("dependencies", [])', ...extras.map((name) => `*p["optional-dependencies"]["${name}"]`)];
  const code = `import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; print(${lists.join(', ')}, sep="\\n")`;
  return `.venv/bin/python -c '${code}' > ${LISTED}`;
}
