// Which package scripts and files the gates run, as far as their text tells.

import { posix } from 'node:path';
import type { Table } from '../base/data.ts';
import { orUndefined } from '../base/errors.ts';

export interface Reach {
  /** Whether the gates run the package script of this name. */
  runsScript(name: string): boolean;
  /** The files that they execute or load as settings, with the text of those that exist. */
  files: Map<string, string>;
}

type Read = (paths: string[]) => Promise<Map<string, string>>;

const INTERPRETER = /^(\.|source|(ba|z|da)?sh|node|tsx|ts-node|bun|deno|python[\d.]*|ruby|perl|php|lua|make)$/;
const PASSES_ON =
  /^(\w+=.*|env|exec|time|timeout|\d+[smh]?|cross-env|npx|uv|poetry|pipenv|run|pnpm|yarn|if|then|else|do|!)$/;
const LOADS = /^(-r|--require|--import|--loader|--config|--rcfile|--file|--preload)$/;
const RUNS_NO_FILE = /^(-e|-p|-c|-n|--eval|--print|--check)$/;
const INSTALL_SCRIPTS = ['install', 'prepare'];
const MAX_DEPTH = 4;

export async function reachOf(commands: string[], read: Read): Promise<Reach> {
  const roots = await read(['package.json', 'Makefile']);
  const scripts = new Map(Object.entries(scriptsIn(roots.get('package.json'))));
  const files = new Map<string, string>();
  const words = new Set(INSTALL_SCRIPTS);
  const runsScript = (name: string) => namesScript([...words], name);

  for (let texts = commands, depth = 0; texts.length > 0 && depth < MAX_DEPTH; depth++) {
    const split = texts.flatMap(splitCommands);
    for (const word of split.flat()) words.add(word);
    const named = split.flatMap(filesRunBy).filter((path) => !files.has(path));
    const found = await read(named);
    for (const path of named) files.set(path, found.get(path) ?? '');
    const reached = [...scripts].filter(([name]) => runsScript(name));
    for (const [name] of reached) scripts.delete(name);
    const shells = [...found].filter(([path, text]) => isShell(path, text));
    const recipes = words.has('make') ? recipesIn(roots.get('Makefile')) : [];
    texts = [...[...reached, ...shells].map(([, text]) => String(text)), ...recipes];
  }
  return { runsScript, files };
}

export function namesScript(words: string[], name: string): boolean {
  const names = [name, name.replace(/^(pre|post)/, '')];
  const isMeantBy = (word: string) =>
    names.some((each) => each === word || (/.\*$/.test(word) && each.startsWith(word.replace(/\*+$/, ''))));
  return words.some((word) => isMeantBy(word === 't' ? 'test' : word.replace(/^npm:/, '')));
}

export const isShell = (path: string, text: string): boolean => path.endsWith('.sh') || /^#!.*sh\b/.test(text);

export const recipesIn = (makefile = ''): string[] =>
  (makefile.match(/^\t.*/gm) ?? []).map((line) => line.replace(/^\t[@-]*/, ''));

export function scriptsIn(manifest: string | undefined): Record<string, unknown> {
  const { scripts } = parseObject(manifest);
  return typeof scripts === 'object' && scripts !== null ? { ...scripts } : {};
}

export const parseObject = (json = ''): Table => ({ ...orUndefined(() => JSON.parse(json.replace(/^\ufeff/, ''))) });

export const splitCommands = (text: string): string[][] =>
  text.split(/[;&|\n()]+/).map((command) => command.replace(/(\s--[\w-]+)=/g, '$1 ').match(/[^\s"']+/g) ?? []);

/** A file that a command only looks at, as `grep` does, is the work itself rather than a check on it. */
export function filesRunBy(words: string[]): string[] {
  const programAt = words.findIndex((word) => !PASSES_ON.test(word));
  const [program = '', ...args] = words.slice(Math.max(0, programAt));
  const loaded = args.filter((_, index) => LOADS.test(args[index - 1] ?? '') && program !== 'grep');
  const module = args.includes('-m') ? args[args.indexOf('-m') + 1]?.replaceAll('.', '/') : undefined;
  const interprets = INTERPRETER.test(posix.basename(program) || program) && !RUNS_NO_FILE.test(args[0] ?? '');
  const script = module
    ? `${module}.py`
    : args.find((word) => !word.startsWith('-') && word !== 'run' && !loaded.includes(word));
  const run = interprets ? [script, `${script}.js`] : [/[./]/.test(program) ? program : undefined];
  return [...run, ...loaded].flatMap((path) => (path ? posix.normalize(path) : []));
}
