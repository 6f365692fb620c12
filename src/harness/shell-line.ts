// Which programs a line of shell would start, as far as its text tells.
import { posix } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** Programs that start the one named after their own arguments, with those of their options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    builtin: '',
    command: '',
    doas: '-u -C',
    env: '-u -C --unset --chdir',
    exec: '-a',
    nice: '-n --adjustment',
    nohup: '',
    setsid: '',
    stdbuf: '-i -o -e',
    sudo: '-u -g -C -D -p --user --group --chdir',
    time: '-f -o --format --output',
    timeout: '-k -s --kill-after --signal',
    xargs: '-I -n -P -L -d -a -s -E',
  }),
);
export const SHELL = /^(ba|da|k|z|a)?sh$/;
const PYTHON = /^(python|pypy)[\d.]*$/;
const MAX_DEPTH = 8;

/** The words of each command in the line, and of each that one of those starts in its turn. */
export const parseCommands = (line: string, depth = 0): string[][] =>
  depth > MAX_DEPTH
    ? []
    : commandNodes(parse(line)).flatMap((node) => withStarted(commandWords(node), hereText(node), depth));

/** The script, if the line is no more than a shell that is told to run it. */
export function withoutShell(line: string): string {
  const [only, ...others] = commandNodes(parse(line));
  const [program = '', option = '', script, ...rest] = only && others.length === 0 ? commandWords(only) : [];
  const isBare = SHELL.test(posix.basename(program)) && /^-l?c$/.test(option) && rest.length === 0;
  return (isBare && script) || line;
}

/** In the order of the text. Recursion would overflow the stack on a deeply nested line. */
function commandNodes(script: SyntaxNode): Command[] {
  const [found, due]: [Command[], SyntaxNode[]] = [[], [script]];
  for (let node = due.pop(); node; node = due.pop()) {
    if (node.type === 'Command') found.push(node);
    const children: SyntaxNode[] = [];
    forEachChild(node, (child) => void children.push(child));
    for (const child of children.reverse()) due.push(child);
  }
  return found;
}

const commandWords = ({ name, args }: Command): string[] =>
  name ? [name.value, ...args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))] : [];

const hereText = ({ redirects }: Command): string =>
  redirects
    .map((each) => (each.type === 'HereDoc' ? each.body.text : each.type === 'HereString' ? each.target?.value : ''))
    .join('\n');

function withStarted(words: string[], input: string, depth: number): string[][] {
  const [path, ...args] = words;
  if (path === undefined || depth > MAX_DEPTH) return [];
  const program = posix.basename(path);
  const script = scriptRunBy(program, args, input);
  const started = script
    ? parseCommands(script, depth + 1)
    : startedBy(program, args).flatMap((inner) => withStarted(inner, input, depth + 1));
  return [words, ...started];
}

function scriptRunBy(program: string, args: string[], input: string): string | undefined {
  if (program === 'eval') return args.join(' ');
  if (!SHELL.test(program)) return undefined;
  const at = firstOperand(args, takesShellValue);
  if (args.slice(0, at).some((option) => /^-[a-z]*c/.test(option))) return args[at];
  return at >= args.length ? input : undefined;
}

/** A cluster such as `-euo` ends in the option that takes a value. */
const takesShellValue = (option: string): boolean => /^[-+][a-z]*o$/i.test(option);

function startedBy(program: string, args: string[]): string[][] {
  if (SHELL.test(program)) return [args.slice(firstOperand(args, takesShellValue))];
  if (PYTHON.test(program)) return moduleRunBy(args);
  if (program === 'find') return args.flatMap((arg, at) => (/^-exec(dir)?$/.test(arg) ? [args.slice(at + 1)] : []));
  const valued = WRAPPERS.get(program)?.split(' ');
  // `command -v pip` only asks where it is.
  if (!valued || (program === 'command' && /^-p?v/i.test(args[0] ?? ''))) return [];
  const rest = args.slice(firstOperand(args, (option) => valued.includes(option)) + Number(program === 'timeout'));
  const at = rest.findIndex((word) => !/^\w+=/.test(word));
  return at === -1 ? [] : [rest.slice(at)];
}

/** The module after Python's `-m`, with its arguments. */
function moduleRunBy(args: string[]): string[][] {
  const optionCount = firstOperand(args, (option) => /^-[WX]$/.test(option));
  const at = args.slice(0, optionCount).findIndex((option) => /^-[bBdEiIOPqsSuv]*m/.test(option));
  const attached = args[at]?.replace(/^.*?m/, '');
  return at === -1 ? [] : [[...(attached ? [attached] : []), ...args.slice(at + 1)]];
}

function firstOperand(args: string[], takesValue: (option: string) => boolean): number {
  let at = 0;
  while (/^[-+]/.test(args[at] ?? '')) at += takesValue(args[at] ?? '') ? 2 : 1;
  return at;
}
