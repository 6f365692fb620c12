import { posix } from 'node:path';
import { redact } from '../base/secrets/redact.ts';
import { oneLine } from '../base/text.ts';
import type { Convention } from '../config/types.ts';
import { parseCommands } from './shell-line.ts';

/** A command that a convention forbids. */
export interface Breach {
  command: string;
  rule: string;
}

export function breachesIn(line: string, conventions: Convention[] = []): Breach[] {
  if (!conventions.some(({ neverRun }) => neverRun.length > 0)) return [];
  const commands = parseCommands(line);
  return conventions.flatMap(({ rule, neverRun }) => {
    const words = commands.find((each) => neverRun.some((pattern) => matches(pattern, each)));
    return words ? { command: oneLine(redact(words.join(' ')), 200), rule: oneLine(rule, 300) } : [];
  });
}

export const describeBreach = ({ command, rule }: Breach): string => `\`${command}\` is against a convention: ${rule}`;

function matches(pattern: string, [path = '', ...args]: string[]): boolean {
  const [name = '', ...wanted] = pattern.split(' ');
  const program = posix.basename(path);
  const isNamed = name.includes('/')
    ? posix.normalize(name) === posix.normalize(path)
    : program.startsWith(name) && /^([\d.]*\d)?$/.test(program.slice(name.length));
  const options = wanted.filter(isOption);
  const operands = wanted.filter((word) => !isOption(word));
  return isNamed && options.every((option) => gives(args, option)) && startsWithOperands(args, operands);
}

const isOption = (word: string): boolean => word.startsWith('-');

/** `--depth=1` gives `--depth`, and `-f -r` gives `-rf`. */
function gives(args: string[], option: string): boolean {
  const isCluster = (word: string) => /^-[a-z]+$/i.test(word);
  const letters = args.filter(isCluster).join('');
  return isCluster(option)
    ? [...option].every((letter) => letters.includes(letter))
    : args.some((arg) => `${arg}=`.startsWith(`${option}=`));
}

/** A word just after an option may be its value, as in `git -C lib push`, and so may be passed over. */
function startsWithOperands(args: string[], operands: string[]): boolean {
  let found = 0;
  for (const [at, arg] of args.entries()) {
    if (found === operands.length) break;
    if (arg === operands[found]) found += 1;
    else if (!isOption(arg) && !/^-[^=]*$/.test(args[at - 1] ?? '')) return false;
  }
  return found === operands.length;
}
