// The linters that a Python project has set up, run as its CI, tox or Makefile runs them.
import { stringsIn, tableAt } from '../../../base/data.ts';
import { quotedForShell } from '../../../base/text.ts';
import { callsOf, callsOfTarget } from '../../../gates/calls/calls.ts';
import type { Survey } from '../../../gates/calls/survey.ts';
import { argsAmong, ciCalls } from '../../commands/ci.ts';
import { declaredIn, iniSection } from './requirements.ts';

interface Linter {
  tool: string;
  /** Its first argument, where the tool has several jobs. */
  verb?: string;
  /** What pre-commit calls it. */
  hooks: string[];
  /** Its own files. It may have a section in a shared one instead. */
  files?: string[];
  /** Without these, only a command that the project has written down tells what to check. */
  args?: string;
}

const LINTERS: Linter[] = [
  { tool: 'ruff', verb: 'check', hooks: ['ruff', 'ruff-check'], files: ['ruff.toml', '.ruff.toml'], args: 'check .' },
  { tool: 'ruff', verb: 'format', hooks: ['ruff-format'], args: 'format --check .' },
  { tool: 'black', hooks: ['black'], files: [], args: '--check .' },
  { tool: 'isort', hooks: ['isort'], args: '--check-only .' },
  { tool: 'flake8', hooks: ['flake8'], files: ['.flake8'], args: '.' },
  { tool: 'pylint', hooks: [] },
  { tool: 'mypy', hooks: [] },
];
const TOX_SECTIONS = ['lint', 'style', 'flake8', 'typing', 'type', 'mypy'].map((name) => `testenv:${name}`);
const TARGETS = ['lint', 'check', 'typecheck', 'mypy', 'test'];

export function lintersOf(survey: Survey): { requirement: string; commands: string[] }[] {
  const ofTox = TOX_SECTIONS.flatMap((title) => iniSection(survey.read('tox.ini'), title).get('commands') ?? []);
  const written = [
    ...ciCalls(survey),
    ...callsOf(ofTox.join('\n').replace(/\{posargs:?([^}]*)\}/g, '$1'), survey),
    ...TARGETS.flatMap((target) => callsOfTarget(survey, target)),
  ].filter(({ at }) => at === survey);
  const hooks = preCommitHooks(survey);
  const shared = ['pyproject.toml', 'setup.cfg', 'tox.ini'].map(survey.read).join('\n');
  const hasSettings = ({ tool, files }: Linter) =>
    files !== undefined && (files.some(survey.has) || new RegExp(`^\\[(tool\\.)?${tool}[\\].]`, 'm').test(shared));
  const hasRuff = LINTERS.some((linter) => linter.tool === 'ruff' && hasSettings(linter));

  const namesFiles = 'files' in tableAt(survey.data('pyproject.toml'), 'tool', 'mypy');

  const found = new Map<string, string[]>();
  for (const linter of LINTERS) {
    const { tool, verb } = linter;
    const isCheck = (args: string[]) =>
      (!verb || args[0] === verb) && !args.some((arg) => /^--(exit-zero|version|install-types)$/.test(arg));
    const own = argsAmong(written, new RegExp(`^${tool}$`)).find(isCheck);
    // Settings often outlive their tool, once ruff has taken its place.
    const isCurrent = tool === 'ruff' || !hasRuff || declaredIn(survey).has(tool);
    const isUsed = linter.hooks.some((id) => hooks.has(id)) || (hasSettings(linter) && isCurrent);
    const usual = tool === 'mypy' && namesFiles ? '' : isUsed ? linter.args : undefined;
    const args = own ? quotedForShell(own.filter((arg) => !arg.startsWith('--output-format='))) : usual;
    if (args !== undefined) found.set(tool, [...(found.get(tool) ?? []), asCheck(survey, `${tool} ${args}`.trim())]);
  }
  return [...found].map(([tool, commands]) => {
    const version = [...hooks].find(([id]) => id.split('-')[0] === tool)?.[1];
    return { requirement: version ? `${tool}==${version}` : tool, commands };
  });
}

function asCheck(survey: Survey, command: string): string {
  // flake8 does not pass over a virtual environment by itself.
  if (/^flake8( |$)/.test(command) && !command.includes('--extend-exclude')) {
    const settings = ['.flake8', 'setup.cfg', 'tox.ini'].map((file) => iniSection(survey.read(file), 'flake8'));
    const own = settings.flatMap((keys) => keys.get('extend-exclude') ?? keys.get('extend_exclude') ?? []);
    const excluded = [...own.flatMap((line) => line.split(/[\s,]+/)).filter(Boolean), '.venv'];
    return `${command} ${quotedForShell([`--extend-exclude=${excluded.join()}`])}`;
  }
  const fixes = ['ruff.toml', '.ruff.toml', 'pyproject.toml'].some((file) =>
    /^fix\s*=\s*true/m.test(survey.read(file)),
  );
  return fixes && !command.includes('--no-fix') ? command.replace(/^ruff check/, '$& --no-fix') : command;
}

/** Each hook, with the version that it is pinned to. */
function preCommitHooks(survey: Survey): Map<string, string | undefined> {
  const file = '.pre-commit-config.yaml';
  const { repos } =
    survey
      .upward()
      .find((folder) => folder.has(file))
      ?.data(file) ?? {};
  return new Map(
    (Array.isArray(repos) ? repos : []).flatMap((repo) => {
      const { rev, hooks } = tableAt(repo);
      const ids = (Array.isArray(hooks) ? hooks : []).flatMap((hook) => stringsIn(tableAt(hook).id));
      return ids.map((id) => [id, /^v?(\d+\.\d+\.\d+)$/.exec(String(rev))?.[1]] as const);
    }),
  );
}
