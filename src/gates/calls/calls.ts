// The programs that a command comes to start, through package scripts, Makefiles and shell files, and in which folder.
import { posix } from 'node:path';
import { stringsIn, tableAt } from '../../base/data.ts';
import { SHELL } from '../../harness/shell-line.ts';
import { type StartedProgram, startedIn } from '../../runners/commands.ts';
import { isShell } from '../../verify/gate-reach.ts';
import { packageScriptsRunBy } from './package-scripts.ts';
import { recipeLines } from './recipes.ts';
import type { Survey } from './survey.ts';

export interface Call extends StartedProgram {
  at: Survey;
  /** The line of shell that it stands in. */
  line: string;
  scripts?: Script[];
}

/** A package script with its `pre` and `post`, the lines of a recipe with those that it needs, or a shell file. */
export interface Script {
  at: Survey;
  texts: string[];
  /** Of a package script. */
  name?: string;
  file?: string;
}

/** Stands as the program of a call that is a script of package.json, whose name is the only argument. */
export const PACKAGE_SCRIPT = 'package script';

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** What makes a line no command by itself: the middle of an `if`, a loop or a `case`. */
const GOES_ON = /^\s*(?:(?:then|else|elif|do)\s|[^\s()]+\))/;
const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun|make)$/;
const WRAPPER = /^(corepack|docker(-compose)?|podman|nix|mise|direnv|devbox|doppler|op|with-\w+)$/;

export function callsOf(script: string, start: Survey, seen = new Set<string>()): Call[] {
  const key = `${start.folder}\0${script}`;
  if (seen.has(key)) return [];
  seen.add(key);
  const calls: Call[] = [];
  let at = start;
  const outside: Survey[] = [];
  for (const line of script.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const before = at;
    for (const started of startedIn([line.replace(GOES_ON, '')])) {
      const call = { ...started, at, line };
      const [folder = '.'] = call.args;
      // A subshell that has ended is back where it began.
      if (call.program === 'cd')
        at = ([at, before].find((from) => from.has(folder)) ?? at).at(/\$/.test(folder) ? '.' : folder);
      else calls.push(...withStarted(call, line.includes('(') ? before : at, seen));
    }
    if (/\(\s*cd /.test(line)) at = before;
    else if (line.trim() === '(') outside.push(at);
    else if (/^\s*\)/.test(line)) at = outside.pop() ?? at;
  }
  return calls;
}

/** The call may stand after a subshell, and so be `outside` the folder that this went into. */
function withStarted(call: Call, outside: Survey, seen: Set<string>): Call[] {
  const own = scriptsRunBy(call);
  const scripts = own.length > 0 || outside === call.at ? own : scriptsRunBy({ ...call, at: outside });
  const inner = scripts.flatMap(({ name, texts, at }) => [
    ...(name === undefined ? [] : [{ program: PACKAGE_SCRIPT, args: [name], at, line: call.line }]),
    ...texts.flatMap((text) => callsOf(text, at, seen)),
  ]);
  return [{ ...call, scripts }, ...inner];
}

function scriptsRunBy(call: Call): Script[] {
  const { program, args, at } = call;
  const inner = WRAPPER.test(program) ? args.findIndex((arg) => RUNS_SCRIPTS.test(arg)) : -1;
  if (inner >= 0) return scriptsRunBy({ ...call, program: args[inner] ?? '', args: args.slice(inner + 1) });
  const ofPackages = packageScriptsRunBy(call);
  if (/^(make|\$\{?MAKE\}?)$/.test(program)) {
    const place = at.at(folderOfMake(args));
    const file = MAKEFILES.find(place.has) ?? 'Makefile';
    const texts = recipeLines(place.read(file), args).map((line) => line.replace(/\$[({]MAKE[)}]/g, 'make'));
    return texts.length > 0 ? [{ at: place, texts, file }] : [];
  }
  if (program === 'concurrently') return [...ofPackages, { at, texts: args.filter((arg) => arg.includes(' ')) }];
  if (program === 'composer') {
    const name = args.find((arg) => !/^(-|run(-script)?$)/.test(arg)) ?? '';
    const lines = stringsIn(tableAt(at.data('composer.json'), 'scripts')[name]);
    return [{ at, texts: lines.map((line) => line.replace(/^@(php|composer) /, '$1 ').replace(/^@/, 'composer ')) }];
  }
  const file = /^(\.|source)$/.test(program) ? args[0] : fileRunBy(call);
  return file && isShell(file, at.read(file)) ? [{ at, texts: [at.read(file)], file }] : ofPackages;
}

export const folderOfMake = (args: string[]): string => args.find((_, at) => args[at - 1] === '-C') ?? '.';

/** The project's own file that is the call's program. */
export function fileRunBy({ program, line, at }: Call): string | undefined {
  const isPath = (word: string, at: number, words: string[]) => /[./]/.test(word) || SHELL.test(words[at - 1] ?? '');
  const path = line
    .match(/[\w./-]+/g)
    ?.find((word, ...rest) => posix.basename(word) === program && isPath(word, ...rest));
  return path && at.isCommitted(path) ? posix.normalize(path) : undefined;
}

/** What a target of the Makefile runs. Nothing if there is no such target. */
export function callsOfTarget(survey: Survey, target: string): Call[] {
  const rules = survey.read(MAKEFILES.find(survey.has) ?? 'Makefile').match(/^[\w -]+(?=::?(?![:=]))/gm) ?? [];
  return rules.some((rule) => rule.split(' ').includes(target)) ? callsOf(`make ${target}`, survey) : [];
}
