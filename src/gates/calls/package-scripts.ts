// The scripts of package.json files that a package manager or a task runner is told to run.
import picomatch from 'picomatch';
import { isRecord, stringsIn, tableAt } from '../../base/data.ts';
import type { Call } from './calls.ts';
import { foldersWith, pathBetween, type Survey } from './survey.ts';

const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const RUNS_SEVERAL = /^(run-[sp]|npm-run-all2?|concurrently)$/;
const RUNS_IN_MEMBERS = /^(turbo|lerna|nx)$/;
const NAMES_FOLDER = /^(--prefix|--cwd|--dir|-C)$/;
const NAMES_MEMBER = /^(--filter|-F|--workspace|-w|workspace)$/;
const TAKES_VALUE = /^--(loglevel|reporter|registry|workspace-concurrency)$/;
const ALL_MEMBERS = /^(-r|--recursive|-ws|--workspaces|workspaces)$/;
const LEADS_TO_NAME = /^(run|run-script|workspaces?|foreach)$/;

export function packageScriptsRunBy(call: Call): { at: Survey; name: string; texts: string[] }[] {
  const { places, patterns } = requestOf(call);
  const isWanted = (name: string) => patterns.some((each) => each === name || globMatches(each, name));
  return places.flatMap((at) => {
    const scripts = scriptsAt(at);
    const textsOf = (name: string) => [`pre${name}`, name, `post${name}`].flatMap((each) => scripts.get(each) ?? []);
    return [...scripts.keys()].filter(isWanted).map((name) => ({ at, name, texts: textsOf(name) }));
  });
}

function requestOf({ program, args: written, at }: Call): { places: Survey[]; patterns: string[] } {
  const args = written.flatMap((arg) => /^(--\w+)=(.*)/.exec(arg)?.slice(1) ?? arg);
  if (RUNS_SEVERAL.test(program)) return { places: [at], patterns: args.map((arg) => arg.replace(/^\w*npm:/, '')) };
  if (RUNS_IN_MEMBERS.test(program)) return { places: membersOf(at).length > 0 ? membersOf(at) : [at], patterns: args };
  if (program === 'node' && args[0] === '--run') return { places: [at], patterns: args.slice(1, 2) };
  if (!MANAGER.test(program) || (program === 'bun' && args[0] === 'test')) return { places: [], patterns: [] };

  // To pnpm, `-w` is the top of the workspace and takes no value.
  const own = args.filter((arg) => program !== 'pnpm' || arg !== '-w');
  const after = (option: RegExp) => own.filter((_, index) => option.test(own[index - 1] ?? ''));
  const [folders, filters] = [after(NAMES_FOLDER), after(NAMES_MEMBER)];
  const isValue = (index: number) =>
    [NAMES_FOLDER, NAMES_MEMBER, TAKES_VALUE].some((option) => option.test(own[index - 1] ?? ''));
  const name = own.find((arg, index) => !arg.startsWith('-') && !LEADS_TO_NAME.test(arg) && !isValue(index));
  const isBuiltIn = name === 'install' || (name === 'ci' && program !== 'yarn' && !own.includes('run'));
  const patterns = name && !isBuiltIn ? [name === 't' ? 'test' : name] : [];
  const top = at.at(folders[0] ?? '.');
  if (filters.length === 0 && !own.some((arg) => ALL_MEMBERS.test(arg))) return { places: [top], patterns };
  const isNamed = (member: Survey) =>
    filters.some((filter) => filter === member.data('package.json').name || top.at(filter) === member);
  const members = membersOf(top);
  return { places: members.some(isNamed) ? members.filter(isNamed) : members, patterns };
}

const globMatches = (glob: string, name: string): boolean => glob.includes('*') && picomatch.isMatch(name, glob);

export function scriptsAt(survey: Survey): Map<string, string> {
  const entries = Object.entries(tableAt(survey.data('package.json'), 'scripts'));
  return new Map(entries.flatMap(([name, text]) => (typeof text === 'string' ? [[name, text]] : [])));
}

const membersOf = (top: Survey): Survey[] =>
  (memberGlobs(top).length > 0 ? foldersWith(top, /^package\.json$/) : [])
    .map(top.at)
    .filter((member) => isMemberOf(top, member));

export function memberGlobs(top: Survey): string[] {
  const { workspaces } = top.data('package.json');
  const lists = [isRecord(workspaces) ? workspaces.packages : workspaces, top.data('pnpm-workspace.yaml').packages];
  return stringsIn(lists).map((glob) => glob.replace(/\/$/, ''));
}

export function isMemberOf(top: Survey, member: Survey): boolean {
  const globs = memberGlobs(top);
  const matches = (glob: string) => picomatch.isMatch(pathBetween(top, member), glob);
  return (
    member !== top &&
    globs.some((glob) => glob && !glob.startsWith('!') && matches(glob)) &&
    globs.every((glob) => !glob.startsWith('!') || matches(glob))
  );
}
