// A pipe has the status of its last command, so `npm test | tail` is always green. POSIX sh has no `pipefail`, and that
// would also break `cmd | grep -q x` and `yes | head`.

import { posix } from 'node:path';
import { type Command, type CommandNode, forEachChild, type Pipeline, parse, type SyntaxNode, type Word } from 'unbash';
import { applySplices, insertion, quotedForShell, type Splice } from '../../base/text.ts';
import { parseCommands, SHELL } from '../../harness/shell-line.ts';

/** In bytes. A command that writes more than both is taken to be endless, and is stopped as `head` would stop it. */
const [MOST_SHOWN, MOST_DISCARDED] = [2 ** 24, 2 ** 28];
const ENDED_BY_SIGPIPE = 141;

interface Place {
  line: string;
  /** Whether output goes straight to the gate's log. */
  toLog: boolean;
  /** It is a shell file or a recipe, whose pipes also carry data that may be empty. */
  inFile?: boolean;
}

/** The same command, in which a pipe into programs that only display fails when the command that feeds it does. */
export const withoutHiddenFailures = (command: string, { inFile = false } = {}): string =>
  inFile && /\bPIPESTATUS\b|\bpipefail\b/.test(command) ? command : rewritten({ line: command, toLog: true, inFile });

function rewritten({ line, toLog, inFile }: Place): string {
  if (!line.includes('|')) return line;
  const script = parse(line);
  if (script.errors?.length) return line;
  return applySplices(line, splicesIn(script, { line, inFile, toLog: toLog && !/\bexec +\d?>/.test(line) }));
}

function splicesIn(node: SyntaxNode, place: Place): Splice[] {
  if (node.type === 'Pipeline' && node.commands.length > 1) return inPipeline(node, place);
  // What a word's `$(...)` gives is data.
  if (node.type === 'Word' || node.type === 'HereDoc' || node.type === 'ArithmeticCommand') return [];
  const isRedirected = 'redirects' in node && node.redirects.some(divertsOutput);
  const within = { ...place, toLog: place.toLog && !isRedirected && node.type !== 'Function' };
  if (node.type === 'Command') return inShellScript(node, within);
  const splices: Splice[] = [];
  forEachChild(node, (child) => void splices.push(...splicesIn(child, within)));
  return splices;
}

const divertsOutput = ({ descriptor, operator }: Command['redirects'][number]): boolean =>
  operator.includes('>') && !(descriptor?.type === 'FileDescriptor' && descriptor.value > 1);

/** Only adds text between the commands, so that a here-document stays below its own line. */
function inPipeline({ commands, prefixes, end }: Pipeline, { line, toLog, inFile }: Place): Splice[] {
  const filters = commands.map((command, at) => (at > 0 ? filterOf(command) : undefined));
  const fed = filters.lastIndexOf(undefined);
  const inner = commands.flatMap((command, at) =>
    splicesIn(command, { line, inFile, toLog: toLog && at === commands.length - 1 }),
  );
  const first = prefixes.find(({ type }) => type === 'Time') ?? commands[0];
  const [feeder, last] = [commands[fed], filters.at(-1)];
  const [status, output] = freeDescriptors(line);
  if (!first || !feeder || !last || last.searches || !output) return inner;
  if (inFile && ASKS.test(line.slice(feeder.pos, feeder.end))) return inner;
  const stopsEarly = filters.slice(fed).some((filter) => filter?.stopsEarly);
  if (stopsEarly && isEndless(line.slice(feeder.pos, feeder.end))) return inner;

  const lastNeeded = toLog && !inFile ? filters.findLastIndex((filter) => !filter?.onlyCuts) : filters.length;
  const changed = commands.flatMap(({ pos, end }, at) => {
    const filter = at > fed && filters[at];
    return filter ? { start: pos, end, text: readingOn(filter, line.slice(pos, end), at > lastNeeded) } : [];
  });
  // Both statuses go down a pipe of their own. Under `set -e`, a side that fails sends none.
  const passed = stopsEarly ? `0|${ENDED_BY_SIGPIPE}` : '0';
  const verdict = `( read fed && read shown || exit 1; case $fed in (${passed}) exit $shown;; esac; exit $fed )`;
  return [
    insertion(first.pos, '{ { { ( '),
    ...inner,
    insertion(feeder.end, ` ) ${status}>&- ${output}>&-; echo $? >&${status}; }`),
    ...changed,
    insertion(end, `; echo $? >&${status}; } ${status}>&1 >&${output} | ${verdict}; } ${output}>&1`),
  ];
}

/** A command whose reader has gone is killed, and nobody learns how it would have ended. */
function readingOn({ stopsEarly }: Filter, written: string, isNeedless: boolean): string {
  if (!stopsEarly) return isNeedless ? 'cat' : written;
  const filter = isNeedless ? `head -c ${MOST_SHOWN}` : written;
  return `( ${filter}; shown=$?; head -c ${MOST_DISCARDED} >/dev/null; exit $shown )`;
}

/** dash knows none above 9. */
const freeDescriptors = (line: string): number[] =>
  [9, 8, 7, 6, 5, 4, 3].filter((number) => !new RegExp(`(?<![\\w-])${number}[<>]|[<>]&${number}`).test(line));

/** The script of a `sh -c`, also behind a program such as `env` or `timeout`. */
function inShellScript(command: Command, { line, toLog, inFile }: Place): Splice[] {
  const isScript = (text: string) =>
    parseCommands(line.slice(command.pos, command.end)).some(
      ([program = '', ...args]) =>
        SHELL.test(program.replace(/.*\//, '')) && /^-[a-z]*c[a-z]*$/.test(args[args.indexOf(text) - 1] ?? ''),
    );
  const word = command.args.find((arg) => arg.type === 'Word' && arg.value.includes('|') && isScript(arg.value));
  if (word?.type !== 'Word') return [];
  const { script, expansions } = withExpansionsNamed(word);
  const changed = rewritten({ line: script, toLog, inFile });
  if (changed === script) return [];
  const pieces = changed.split(/PITWALL_EXPANSION_(\d+)_/);
  const text = pieces.map((piece, at) => (at % 2 ? expansions[Number(piece)] : quotedForShell([piece]))).join('');
  return [{ start: word.pos, end: word.end, text }];
}

/** What the outer shell fills in is not known yet, so a plain name stands in for it. */
function withExpansionsNamed({ parts, value }: Word): { script: string; expansions: string[] } {
  const expansions: string[] = [];
  const named = (text: string) => `PITWALL_EXPANSION_${expansions.push(text) - 1}_`;
  const pieces = parts?.flatMap((part) => {
    if (part.type === 'DoubleQuoted')
      return part.parts.map((inner) => (inner.type === 'Literal' ? inner.value : named(`"${inner.text}"`)));
    return part.type === 'Literal' || part.type === 'SingleQuoted' ? part.value : named(part.text);
  });
  return { script: pieces?.join('') ?? value, expansions };
}

type Filter = NonNullable<ReturnType<typeof filterOf>>;

const DISPLAYS = new Set([
  ...['tail', 'head', 'tee', 'cat', 'less', 'more', 'bat', 'pv', 'sponge', 'ts', 'nl', 'wc', 'tac', 'rev', 'ansi2txt'],
  ...['sed', 'awk', 'cut', 'sort', 'uniq', 'column', 'tr', 'fold', 'fmt', 'paste', 'expand', 'col', 'strings', 'jq'],
  ...['xcpretty', 'xcbeautify', 'faucet', 'tnyan', 'tap-spec', 'tap-dot', 'tap-min', 'tap-nyan', 'tap-summary'],
  ...['tap-arc', 'tap-diff', 'tap-difflet', 'tap-xunit', 'tap-junit', 'tap-mocha-reporter', 'pino-pretty', 'bunyan'],
  ...['go-junit-report', 'gotestfmt', 'tparse', 'cargo2junit', 'snazzy', 'ccze', 'colordiff'],
]);
const SEARCHES = new Set(['grep', 'egrep', 'fgrep', 'rg']);

/** These check nothing, and some fail when they find nothing. */
const ASKS = /^(?:[ef]?grep|rg|ls|find|cat|du|which|type|command|pgrep|lsof|git|diff|echo|printf)\s|\s--version\b/;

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

/** What a program does with the output that is piped into it. Nothing for one that judges it, or is not known. */
function filterOf(node: CommandNode) {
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
    /** Its status says whether it found something, so at the end of a pipe it is the check. */
    searches,
    /** It may stop reading before its input ends. */
    stopsEarly: name === 'head' || has(STOPS.get(searches ? 'grep' : name)),
    /** It is `head` or `tail` on its input, with its output left where it was going. */
    onlyCuts: (name === 'head' || name === 'tail') && readsItsInput && node.redirects.length === 0,
  };
}

/** Whether the command is one that writes until its reader stops it. */
const isEndless = (command: string): boolean =>
  /^[({ ]*(?:\S*\/)?(?:yes|ping|watch)(?![\w.-])|\/dev\/(?:u?random|zero)\b|\b(?:while (?:true|:|sleep)|until false)/.test(
    command,
  ) || /\b(?:tail|logs|journalctl)\b[^;&|]{0,200} (?:-[a-zA-Z]*[fF]\b|--follow)/.test(command);
