/** Whether one of the options is there, with or without `=value`. */
export const hasOption = (args: string[], options: string): boolean =>
  args.some((arg) => options.split(' ').includes(arg.replace(/=.*/s, '')));

/** The arguments that are neither options nor the values of those in `valued`. */
export const operands = (args: string[], valued: RegExp): string[] =>
  args.filter((arg, at) => !arg.startsWith('-') && !valued.test(args[at - 1] ?? ''));

/** The last value given to an option, as `option value` or `option=value`. */
export function valueGiven(args: string[], option: RegExp): string | undefined {
  const at = args.findLastIndex((arg) => option.test(arg.replace(/=.*/s, '')));
  const arg = args[at];
  if (arg === undefined) return undefined;
  return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : args[at + 1];
}

/** `.`, `tests/` and `test/*.js` stand for all the tests there are. */
export const narrows = (operand: string): boolean =>
  !/^(\.\/?|(\.\/)?(tests?|specs?|src|__tests__)\/?)$|\*|^\$/.test(operand);

export const mentions = (scripts: string[], pattern: RegExp): boolean => scripts.some((text) => pattern.test(text));

/** The user's own value of a variable, and then ours. */
export const appended = (value: string | undefined, more: string, separator = ' '): string =>
  value ? `${value}${separator}${more}` : more;
