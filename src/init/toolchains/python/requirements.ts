// Where a Python project names the packages that it needs.
import { stringsIn, type Table, tableAt, union } from '../../../base/data.ts';
import type { Survey } from '../../../gates/calls/survey.ts';
import { argsAmong, ciCalls } from '../../commands/ci.ts';

/** An extra or a dependency group. */
export interface OptionalList {
  kind: 'extra' | 'group';
  name: string;
  packages: string[];
}

const REQUIREMENTS = /^((dev|tests?)[-_]|tests?\/)?requirements([-_./](dev|development|local|tests?|testing))?\.txt$/;
const TEST_LIST = /^test(s|ing)?$/;

/** `ruff` in "Ruff[x]>=0.4". */
export const packageOf = (requirement: string): string =>
  (/^\s*[\w.-]*/.exec(requirement)?.[0] ?? '').trim().toLowerCase().replaceAll('_', '-');

/** The lines of each key in one section of an INI file, such as tox.ini. */
export function iniSection(text: string, title: string): Map<string, string[]> {
  const section = text.split(/^(?=\[)/m).find((each) => each.startsWith(`[${title}]`)) ?? '';
  const entries = [...section.matchAll(/^([\w-]+)[ \t]*=(.*(?:\r?\n(?:[ \t#].*)?$)*)/gm)];
  const linesOf = (value: string) => value.split(/\r?\n/).map((line) => line.replace(/(^|\s)#.*/, '').trim());
  return new Map(entries.map(([, key = '', value = '']) => [key, linesOf(value).filter(Boolean)]));
}

/** What tox installs for the tests, whichever the Python. */
const toxDeps = (survey: Survey): string[] =>
  (iniSection(survey.read('tox.ini'), 'testenv').get('deps') ?? []).filter((line) => !/[:{]/.test(line));

const installsInCi = (survey: Survey): string[] =>
  argsAmong(ciCalls(survey), /^(pip3?|uv|poetry)$/).flatMap((args) =>
    args.includes('install') || args[0] === 'sync' ? args : [],
  );

export function requirementFiles(survey: Survey): string[] {
  const named = [...installsInCi(survey), ...toxDeps(survey).map((line) => line.replace(/^-r\s*/, ''))];
  const isNamed = (file: string) => file.endsWith('.txt') && named.includes(file) && !/docs?\b|constraint/.test(file);
  const usual = survey.files.filter((file) => REQUIREMENTS.test(file));
  // Files for several versions of one package cannot be installed together, so only one that CI names is added.
  const more = usual.some((file) => file !== 'requirements.txt')
    ? undefined
    : survey.files.find((file) => isNamed(file) && !usual.includes(file));
  const files = more ? [...usual, more] : usual;
  return files.length > 0 ? files : ['requirements/base.txt', 'requirements/common.txt'].filter(survey.has);
}

/** What the tests need that only tox or CI installs. */
export const looseRequirements = (survey: Survey): string[] =>
  union(
    toxDeps(survey).filter((line) => /^\w/.test(line)),
    installsInCi(survey).filter((arg) => /^pytest[-_]/.test(arg)),
  );

/** Those of the files, and of the files that they include. */
export function packagesInFiles(survey: Survey, files: string[]): string[] {
  const all = new Set(files);
  const lines: string[] = [];
  for (const file of all)
    for (const line of survey.read(file).split(/\r?\n/)) {
      const included = /^-r\s*([\w-][\w./-]*)/.exec(line)?.[1];
      if (included && !included.includes('./')) all.add(file.replace(/[^/]*$/, included));
      lines.push(line);
    }
  return lines.map(packageOf).filter((name) => /^\w/.test(name));
}

/** What installing the project brings in any case, with Poetry's and Pipenv's packages for development. */
export function basePackages(survey: Survey): string[] {
  const project = survey.data('pyproject.toml');
  const poetry = tableAt(project, 'tool', 'poetry');
  const groups = Object.values(tableAt(poetry, 'group')).filter((group) => !tableAt(group).optional);
  const tables = [
    poetry.dependencies,
    poetry['dev-dependencies'],
    ...groups.map((group) => tableAt(group).dependencies),
  ];
  return [
    ...stringsIn([tableAt(project, 'project').dependencies, tableAt(project, 'tool', 'uv')['dev-dependencies']]),
    ...tables.flatMap((table) => Object.keys(tableAt(table))),
    ...(survey.read('Pipfile').match(/(?<=^"?)[\w.-]+(?="? *=)/gm) ?? []),
  ].map(packageOf);
}

export function optionalLists(survey: Survey): OptionalList[] {
  const project = survey.data('pyproject.toml');
  const inSetup = survey.read('setup.py').split('extras_require')[1] ?? '';
  const ofSetup = [...inSetup.matchAll(/["']?([\w-]+)["']?\s*[:=]\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)\]/g)];
  const isExtra = ([, name = '']: string[]) => TEST_LIST.test(name) || name === 'dev';
  const extras = {
    ...Object.fromEntries(
      ofSetup.filter(isExtra).map(([, name, list = '']) => [name, list.match(/(?<=["'])\w[^"']*/g)]),
    ),
    ...Object.fromEntries(iniSection(survey.read('setup.cfg'), 'options.extras_require')),
    ...tableAt(project, 'project', 'optional-dependencies'),
  };
  const ofPoetry = Object.entries(tableAt(project, 'tool', 'poetry', 'group'))
    .filter(([, group]) => tableAt(group).optional)
    .map(([name, group]) => [name, Object.keys(tableAt(group, 'dependencies'))]);
  const groups = { ...tableAt(project, 'dependency-groups'), ...Object.fromEntries(ofPoetry) };
  const lists = (kind: OptionalList['kind'], table: Table): OptionalList[] =>
    Object.entries(table).map(([name, list]) => ({ kind, name, packages: stringsIn(list).map(packageOf) }));
  // The name goes into a shell command.
  return [...lists('extra', extras), ...lists('group', groups)].filter(({ name }) => /^\w[\w-]*$/.test(name));
}

/** The lists that the tests and these tools need: those that CI or tox installs, and one for each that is still missing. */
export function listsFor(survey: Survey, tools: string[], given: string[]): OptionalList[] {
  const all = optionalLists(survey).filter(({ name }) => !/^doc(s|umentation)?$/.test(name));
  const inCi = installsInCi(survey).join(' ');
  const tox = iniSection(survey.read('tox.ini'), 'testenv');
  const named = [
    ...(inCi.match(/(?<=\.\[)[^\]]+|(?<=--(extras?|group|with)[ =])\S+/g) ?? []),
    ...(tox.get('extras') ?? []),
  ];
  const isNamed = ({ kind, name }: OptionalList) =>
    named.join().split(/[, ]+/).includes(name) || (kind === 'extra' && inCi.includes('--all-extras'));
  const chosen = all.filter((list) => TEST_LIST.test(list.name) || isNamed(list));
  for (const tool of tools) {
    if ([...given, ...chosen.flatMap(({ packages }) => packages)].includes(tool)) continue;
    const home =
      all.find(({ name, packages }) => name === 'dev' && packages.includes(tool)) ??
      all.find(({ packages }) => packages.includes(tool)) ??
      all.find(({ name, packages }) => name === 'dev' && packages.some((each) => each.startsWith(`${tool}-`)));
    if (home && !chosen.includes(home)) chosen.push(home);
  }
  return chosen;
}

/** Every package that the project names anywhere. */
export const declaredIn = (survey: Survey): Set<string> =>
  new Set([
    ...basePackages(survey),
    ...optionalLists(survey).flatMap(({ packages }) => packages),
    ...packagesInFiles(survey, requirementFiles(survey)),
    ...looseRequirements(survey).map(packageOf),
  ]);
