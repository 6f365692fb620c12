// Which of the code in a card's items is run, and which only looks meant to be.
import { type CodeSpan, codeSpans } from '../markdown/code-spans.ts';
import * as says from './gate-wording.ts';

/** A span with the words around it. Spans in a row, as in "`a` and `b` pass", share those around the row. */
interface Mention {
  code: string;
  /** It starts with `$ `, is the whole gate, or is followed by words that make any code a command. */
  isMarked: boolean;
  before: string;
  after: string;
}

/** What Main runs for an Objective gate. */
export const commandsIn = (text: string): string[] =>
  mentionsIn(text)
    .filter(isCommand)
    .map(({ code }) => withoutPrompt(code));

/** Something in an Objective gate that looks meant to run, and will not. */
export function missedCommandIn(text: string): string | undefined {
  const mentions = mentionsIn(text);
  if (mentions.length === 0) return unquotedCommandIn(text);
  return mentions.find((mention) => !isCommand(mention) && isMeantToRun(mention))?.code.replace(/^\$/, '');
}

/**
 * Commands written the way a gate is, in text that is no Objective gate. `isGate` is false for one that may as well be
 * part of a task or a remark.
 */
export function strayCommandsIn(text: string): { command: string; isGate: boolean }[] {
  return mentionsIn(text).flatMap((mention) => {
    const { code, isMarked, before, after } = mention;
    const leads = says.ONLY_LEADS_IN.test(before);
    const isPassedBefore = says.PASSES_BEFORE.test(before);
    const isSaidToPass = says.PASSES.test(after) || isPassedBefore;
    const isPrompted = code.startsWith('$ ');
    const isProgram = looksRunnable(code) || (leads && (says.EXITS_0.test(after) || looksLikeCommandLine(code)));
    const standsAlone = leads && says.ENDS.test(after) && looksRunnable(code);
    const isStray = isSaidToPass ? isProgram && isCommand(mention) : standsAlone || (isMarked && looksRunnable(code));
    if (!isPrompted && !isStray) return [];
    const isGate = isSaidToPass ? leads || isPassedBefore : leads && (isPrompted || looksLikeCheck(code));
    return { command: withoutPrompt(code), isGate };
  });
}

function isCommand({ code, isMarked, before, after }: Mention): boolean {
  if (isMarked) return true;
  if (hasPlaceholder(code) || code.startsWith('$') || says.QUALIFIES.test(before)) return false;
  const isLine = looksLikeCommandLine(code) && !/^[\w-]+\.sh$/.test(code);
  if (says.EXITS_0.test(after)) return isLine || looksLikeProgram(code);
  if (says.PASSES.test(after)) return isLine || (looksLikeProgram(code) && says.PASSES_AND_ENDS.test(after));
  if (says.RUN.test(before)) return (isLine || looksLikeProgram(code)) && says.ENDS_OR_CONFIRMS.test(after);
  return isLine && says.PASSES_BEFORE.test(before) && says.ENDS.test(after);
}

function isMeantToRun({ code, before, after }: Mention): boolean {
  if (says.FORBIDS.test(before)) return false;
  if (says.PASSES.test(after) && says.ONLY_LEADS_IN.test(before) && mayBeScript(code)) return true;
  if (!looksLikeCommandLine(code)) return false;
  if (says.RUN.test(before)) return !says.DESCRIBES.test(after);
  const isSetOff = says.SETS_OFF.test(before) && says.ENDS_OR_REMARKS.test(after);
  const isSaidToPass = says.PASSES.test(after) || says.PASSES_BEFORE.test(before);
  const isTool = looksRunnable(code) || looksLikeCheck(code);
  const isNearSuccess = says.OF_SUCCESS.test(says.ENDS.test(after) ? before : after) && !says.DESCRIBES.test(after);
  if (isNearSuccess && looksLikeCheck(code)) return true;
  return isSaidToPass || code.startsWith('$') || (isTool && (isSetOff || says.NEARLY_PASSES.test(after)));
}

function mentionsIn(text: string): Mention[] {
  const rows: CodeSpan[][] = [];
  for (const span of codeSpans(text).filter(({ code }) => code !== '' && code !== '$')) {
    const last = rows.at(-1)?.at(-1);
    if (last && says.JOINS.test(text.slice(last.end, span.start))) rows.at(-1)?.push(span);
    else rows.push([span]);
  }
  const following = (end = 0) => text.slice(end, end + 120).replace(/\s+/g, ' ');
  return rows.flatMap((row) => {
    const start = row[0]?.start ?? 0;
    const before = text.slice(Math.max(0, start - 80), start).replace(/\*\*|__|[*_](?! )/g, '');
    const after = following(row.at(-1)?.end).replace(/\*\*|__|(?<!\w)[*_](?! )|(?<! )[*_](?!\w)/g, '');
    return row.map(({ code, start, end }) => {
      const isWhole = start < 3 && /^[*_]*$/.test(text.slice(0, start)) && /^[*_.;]{0,3}$/.test(following(end));
      return { code, isMarked: isWhole || /^\$\s/.test(code) || says.MARKS.test(following(end)), before, after };
    });
  });
}

/** "npm test passes", "Run npm test" or "$ make", with no backticks or the wrong quotes. */
function unquotedCommandIn(text: string): string | undefined {
  const words = text
    .slice(0, 400)
    .replace(/^(?:run|ensure|make sure|verify|check)(?: that)? /i, '')
    .replace(/[`'"´‘’“”]/g, '')
    .split(' ');
  const end = words.findIndex((_, at) => at > 0 && says.PASSES.test(` ${words.slice(at).join(' ')}`));
  const command = words.slice(0, end === -1 ? undefined : end).join(' ');
  if (command.startsWith('$ ')) return withoutPrompt(command);
  // "make", "go" and "node" also start sentences.
  const isArgument = (word: string) => /^-|[/=:]\S|\w\.\w|^(?:run|exec)$/.test(word) || looksLikeCheck(word);
  const [, ...args] = command.replace(/ run \S+/, '').split(' ');
  const isMeant = end === -1 ? args.every(isArgument) : args.slice(0, 1).every(isArgument) || args.length === 1;
  return isMeant && looksRunnable(command) ? command : undefined;
}

const withoutPrompt = (code: string): string => code.replace(/^\$\s+/, '');

// Whether a piece of code looks like a shell command, whatever is said about it.

const RUNNERS = new Set([
  ...['npm', 'npx', 'pnpm', 'yarn', 'bun', 'bunx', 'node', 'deno', 'tsc', 'vitest', 'jest', 'eslint', 'biome'],
  ...['uv', 'uvx', 'pytest', 'python', 'python3', 'poetry', 'tox', 'nox', 'ruff', 'mypy', 'pyright', 'flake8'],
  ...['make', 'just', 'cargo', 'go', 'mvn', 'gradle', 'dotnet', 'swift', 'bundle', 'rake', 'bash', 'sh'],
  ...['rspec', 'rubocop', 'phpunit', 'composer', 'shellcheck', 'Rscript'],
  ...['ctest', 'cmake', 'bazel', 'flutter', 'xcodebuild'],
]);

const SCRIPT = /^(?:\.\.?\/|(?:\S*\/)?(?:\.?bin|scripts?)\/)(?:\S*\/)?[\w-]+$|\.(?:ba)?sh$/;
const PROGRAM = /^(?:[\w.-]*\/)*[a-z][\w.+-]*$/;
const KEYWORDS = /^(?:import|const|let|var|new|await|return|throw|def|class|fn|func|function|select|assert)$/;

/** It starts with a program that is known to run things, or with a script. */
export function looksRunnable(code: string): boolean {
  const [program = '', ...args] = wordsOf(code);
  const isOwn = program.startsWith('./') && (args.length > 0 || /\.(?:[cm]?js|py|rb|pl)$/.test(program));
  return RUNNERS.has(program) || SCRIPT.test(program) || isOwn;
}

/** It could be any program with its arguments, unlike `total()`, `a === b` or `GET /health`. */
function looksLikeCommandLine(code: string): boolean {
  const [program = '', first] = wordsOf(code);
  if (looksRunnable(code) || /^\[ .* \]$/.test(code)) return true;
  return first !== undefined && PROGRAM.test(program) && !KEYWORDS.test(program) && !/^[=!<>+*({[]/.test(first);
}

/** One word such as `hadolint`, which may as well name a function. */
const looksLikeProgram = (code: string): boolean => /^[a-z][a-z\d-]*$/.test(code);

/** `check.py`, which needs an interpreter or a path, or `run_checks`. A test's own name is for the Tester to find. */
const mayBeScript = (code: string): boolean =>
  /^[\w/-]+\.(?:[cm]?[jt]s|py|rb|pl|ps1)$|^[a-z]+(?:_[a-z]+)+$/.test(code) && !/test(?!s(?:\.\w+)?$)|spec/.test(code);

/** It checks something, unlike `npm install` or `npm run dev`. */
const looksLikeCheck = (code: string): boolean =>
  /test|spec|lint|check|verify|build|\b(?:tsc|jest|mypy|vet|clippy|tox|make$)/.test(code) &&
  !/ (?:install|add|i|get|remove) /.test(code);

/** `cli <file>` and `cli …` are there to be filled in. */
const hasPlaceholder = (code: string): boolean => /<[\w -]{1,30}>|…| \.{3}(?: |$)/.test(code);

/** Without a prompt, the variables that it sets, or a first change of folder. */
const wordsOf = (code: string): string[] =>
  code
    .slice(0, 400)
    .replace(/^(?:\$ |\$(?=[a-z.]))?\(?(?:! )?(?:cd \S+ && )?(?:[A-Z_][A-Z\d_]*=\S* +)*/, '')
    .split(/ +/);
