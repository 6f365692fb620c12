import { codeSpans } from './gate-commands.ts';
import { saysNone } from './label.ts';

/** The paths and globs in one line of a card's Target files. A remark may follow them. */
export function targetsIn(value: string): string[] {
  if (saysNone(value) || /^[_*(]{0,3}(?:tbd|any|all|fill|(?:the )?whole project)[_*).]{0,3}$/i.test(value)) return [];
  const paths = quotedPaths(value) ?? barePaths(value);
  return paths.map(normalPath).filter(Boolean);
}

export const leavesProject = (target: string): boolean => /^(?:[/~]|[A-Za-z]:\/)|(?:^|\/)\.\.(?:\/|$)/.test(target);

/** In "`a.ts`, `b.ts` — add `parse`", the code after the dash is part of the remark. */
function quotedPaths(value: string): string[] | undefined {
  const spans = codeSpans(value);
  const isPath = (index: number, code: string) => {
    const between = value.slice(spans[index - 1]?.end, spans[index]?.start);
    return (
      index === 0 || /^[,;]? ?(?:and |or )?$/.test(between) || /^[^ ()]*\/[^ ]*$/.test(code) || /\)[,;] $/.test(between)
    );
  };
  return spans.length > 0 ? spans.filter(({ code }, index) => isPath(index, code)).map(({ code }) => code) : undefined;
}

function barePaths(value: string): string[] {
  const [paths = ''] = value.split(/ (?:[—–#]|--?) |: /, 1);
  return (paths.replace(/ [_*]?\([^()]*\)[_*]?(?!\/)/g, '').match(/(?:\{[^{}]*\}|[^,;])+/g) ?? [])
    .flatMap((part) => part.replace(/^ and /, '').split(/(?<=\/|\.\w{1,5}) (?:and )?(?=[^ ]{0,200}[/.])/))
    .map((part) => part.trim().replace(/^\[([^[\]]+)\]\([^()]*\)$|^["“'](.*)["”']$/, '$1$2'))
    .map((part) => part.replace(/\\([[\]_*])/g, '$1').replace(/(?<=[\w/])\.$/, ''));
}

const normalPath = (path: string): string =>
  path
    .replace(/\\(?![[\]()])/g, '/')
    .replace(/^\.\/(?=.)/, '')
    .replace(/^\.\/?$/, '**');
