// What a program does with the output that is piped into it.
import { posix } from 'node:path';
import type { CommandNode } from 'unbash';

export interface Filter {
  /** Its status says whether it found something, so at the end of a pipe it is the check. */
  searches: boolean;
  /** It may stop reading before its input ends. */
  stopsEarly: boolean;
  /** It is `head` or `tail` on its input, with its output left where it was going. */
  onlyCuts: boolean;
}

const DISPLAYS = new Set([
  ...['tail', 'head', 'tee', 'cat', 'less', 'more', 'bat', 'pv', 'sponge', 'ts', 'nl', 'wc', 'tac', 'rev', 'ansi2txt'],
  ...['sed', 'awk', 'cut', 'sort', 'uniq', 'column', 'tr', 'fold', 'fmt', 'paste', 'expand', 'col', 'strings', 'jq'],
  ...['xcpretty', 'xcbeautify', 'faucet', 'tnyan', 'tap-spec', 'tap-dot', 'tap-min', 'tap-nyan', 'tap-summary'],
  ...['tap-arc', 'tap-diff', 'tap-difflet', 'tap-xunit', 'tap-junit', 'tap-mocha-reporter', 'pino-pretty', 'bunyan'],
  ...['go-junit-report', 'gotestfmt', 'tparse', 'cargo2junit', 'snazzy', 'ccze', 'colordiff'],
]);
const SEARCHES = new Set(['grep', 'egrep', 'fgrep', 'rg']);

/** Arguments with which a filter gives a verdict of its own, or may. */
const JUDGES = new Map([
  ['awk', /\bexit\b|^-f/],
  ['sed', /[qQ] ?[1-9]\d*\s*(?:[;}]|$)/],
  ['sort', /^-[a-zA-Z]*[cC]|^--check/],
  ['jq', /^-[a-zA-Z]*e|^--exit-status|\b(?:halt_)?error\b/],
]);
const STOPS = new Map([
  ['sed', /[qQ]\s*(?:[;}]|$)/],
  ['grep', /^-[a-zA-Z]*[mql]|^--(?:max-count|quiet)/],
]);
const LAUNCHER = /^(?:(?:npx|bunx|pnpm|yarn|bundle|stdbuf|command|env)(?: exec)?(?: -\S+| \w+=\S*)* )/;

/** Nothing for a program that judges its input, or is not known. */
export function filterOf(node: CommandNode): Filter | undefined {
  if (node.type !== 'Command' || !node.name) return undefined;
  const words = [node.name, ...node.args].map((word) => (word.type === 'Word' ? word.value : word.text));
  const launcher = LAUNCHER.exec(words.join(' '))?.[0] ?? '';
  const [path = '', ...args] = words.slice(launcher.split(' ').length - 1);
  const name = posix.basename(path).replace(/^[gmn](?=awk$|sed$|head$|tail$)/, '');
  const has = (pattern?: RegExp) => args.some((arg) => pattern?.test(arg));
  const searches = SEARCHES.has(name);
  if (!searches && (!DISPLAYS.has(name) || has(JUDGES.get(name)))) return undefined;
  const readsItsInput = args.every((arg) => /^(?:[-+].*|\d+[a-zA-Z]?)$/.test(arg));
  return {
    searches,
    stopsEarly: name === 'head' || has(STOPS.get(searches ? 'grep' : name)),
    onlyCuts: (name === 'head' || name === 'tail') && readsItsInput && node.redirects.length === 0,
  };
}

/** Whether the command is one that writes until its reader stops it. */
export const isEndless = (command: string): boolean =>
  /^[({ ]*(?:\S*\/)?(?:yes|ping|watch)(?![\w.-])|\/dev\/(?:u?random|zero)\b|\b(?:while (?:true|:|sleep)|until false)/.test(
    command,
  ) || /\b(?:tail|logs|journalctl)\b[^;&|]{0,200} (?:-[a-zA-Z]*[fF]\b|--follow)/.test(command);
