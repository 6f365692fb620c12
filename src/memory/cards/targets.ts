import { codeSpans, rewriteSpans } from '../markdown/code-spans.ts';
import { saysNone } from '../markdown/label.ts';

const EVERYTHING = /^[_*(]{0,3}(?:tbd|any|all|fill|(?:the )?whole project)[_*).]{0,3}$/i;
const REMARK_IN_BRACKETS = / [_*]?\([^()]*\)[_*]?(?!\/)/g;
const REMARK_AT_END = /(?<=[/.*\0][^ ]{0,200})(?::| [—–#]| --?) | [—–] /;
/** Commas part paths, except in a glob's braces. */
const BETWEEN_COMMAS = /(?:\{[^{}]*\}|[^,;])+/g;
/** So does a space between two things that each look like a path. */
const BETWEEN_PATHS = /(?<=\/|\.\w{1,5}) (?:and )?(?=[^ ]{0,200}[/.])/;

/** The paths and globs in one line of a card's Target files, without the remarks on them. */
export function targetsIn(value: string): string[] {
  if (saysNone(value) || EVERYTHING.test(value)) return [];
  // Code is taken as it stands, so it is masked while the rest is cut up.
  const spans = codeSpans(value);
  const masked = rewriteSpans(value, { inside: (_, index) => `\0${index}\0` });
  const [list = ''] = masked.replace(REMARK_IN_BRACKETS, '').split(REMARK_AT_END, 1);
  const paths = (list.match(BETWEEN_COMMAS) ?? []).flatMap((part) => {
    const quoted = [...part.matchAll(/\0(\d+)\0/g)].map(([, index]) => spans[Number(index)]?.code ?? '');
    if (quoted.length > 0) return quoted;
    return barePaths(part).filter((path) => spans.length === 0 || /^\S*[/.]\S*$/.test(path));
  });
  return paths.map(normalPath).filter(Boolean);
}

/** Why a target is unlikely to match what was meant. */
export function doubtAbout(target: string): string | undefined {
  if (/^(?:[/~]|[A-Za-z]:\/)|(?:^|\/)\.\.(?:\/|$)/.test(target)) return "Write it from the project's folder.";
  return target.includes(' ') && !/\/|\.\w/.test(target) ? 'Write a path, and end a folder with "/".' : undefined;
}

const barePaths = (part: string): string[] =>
  part
    .replace(/^ and /, '')
    .split(BETWEEN_PATHS)
    .map((path) => path.trim().replace(/^\[([^[\]]+)\]\([^()]*\)$|^["“'](.*)["”']$/, '$1$2'))
    .map((path) => path.replace(/\\([[\]_*])/g, '$1').replace(/(?<=[\w/])\.$/, ''));

const normalPath = (path: string): string =>
  path
    .replace(/\\(?![[\]()])/g, '/')
    .replace(/^\.\/(?=.)/, '')
    .replace(/^\.\/?$/, '**');
