// Which of the code in a card's items is run, and which only looks meant to be.
import { type CodeSpan, codeSpans } from './code-spans.ts';

const SUCCESS = /^[*_]{0,2} ?[*_]{0,2}(?:exits 0(?![.,]?\d)|passes|succeeds|is green)(?![\p{L}\d])/iu;
const NEARLY_SUCCESS = new RegExp(
  '^[ *_:,(—–→=>-]{0,9}(?:(?:must|should|still|all|both|to|is|are|be|stays?|runs?) ){0,3}' +
    '(?:pas+(?:e?s|ed|ing)?\\b|suc+e|green|clean|ok\\b|(?:exit|return)\\w* (?:with |code |status ){0,3}(?:0|zero|clean|suc+e))',
  'i',
);

const RUNNERS = [
  ...['npm', 'npx', 'pnpm', 'yarn', 'bun', 'bunx', 'node', 'deno', 'tsc', 'vitest', 'jest', 'eslint'],
  ...['uv', 'uvx', 'pytest', 'python', 'python3', 'poetry', 'tox', 'ruff', 'mypy'],
  ...['make', 'just', 'cargo', 'go', 'mvn', 'gradle', 'dotnet', 'swift', 'bundle', 'rake', 'bash', 'sh'],
];

/** What Main runs for an Objective gate: code that starts with `$ `, is the whole gate, or is said to pass. */
export function commandsIn(text: string): string[] {
  return codeSpans(text)
    .filter((span) => isCommand(span, text))
    .map(({ code }) => withoutPrompt(code));
}

/** Something in an Objective gate that looks meant to run, and will not. */
export function missedCommandIn(text: string): string | undefined {
  const spans = codeSpans(text);
  if (spans.length === 0) return unquotedCommandIn(text);
  const missed = spans.find((span) => !isCommand(span, text) && looksRunnable(span.code) && isSaidToRun(span, text));
  return missed?.code.replace(/^\$/, '');
}

/** A command written the way a gate is, in text that is no Objective gate. */
export function strayCommandIn(text: string): string | undefined {
  const isSurely = (span: CodeSpan) =>
    span.code.startsWith('$ ') || (span.start === 0 && following(span, text) === ' exits 0');
  return codeSpans(text).find((span) => isSurely(span) || (looksRunnable(span.code) && isCommand(span, text)))?.code;
}

export const looksRunnable = (code: string): boolean =>
  code.startsWith('./') || RUNNERS.includes(/^(?:\$ ?)?(\S*)/.exec(code)?.[1] ?? '');

function isCommand(span: CodeSpan, text: string): boolean {
  if (span.code === '' || span.code === '$') return false;
  const after = following(span, text);
  const isWhole = span.start < 3 && /^[*_]*$/.test(text.slice(0, span.start)) && /^[*_.;]{0,3}$/.test(after);
  return isWhole || /^\$\s/.test(span.code) || SUCCESS.test(after);
}

function isSaidToRun(span: CodeSpan, text: string): boolean {
  const [before, after] = [text.slice(Math.max(0, span.start - 12), span.start), following(span, text)];
  const standsAlone = /(?:^|\brun|[:*+,-]|\band) ?$/i.test(before) && /^\.?(?:$| [-*+(—–])/.test(after);
  const leadsAnother = /^,? (?:and |&& |then )?`/.test(after);
  return standsAlone || leadsAnother || span.code.startsWith('$') || NEARLY_SUCCESS.test(after);
}

/** "npm test passes", "Run npm test" or "$ make", with no backticks or the wrong quotes. */
function unquotedCommandIn(text: string): string | undefined {
  const bare = text.replace(/^run /i, '').replace(/[`'"´‘’“”]/g, '');
  const command = bare.replace(/ (?:pass(?:es)?|succeeds|exits 0|is green)\W?$/, '');
  const isMeant = command !== bare || /^[$.]/.test(bare) || /^\S+(?: run)?(?: \S+)?$/.test(bare);
  return isMeant && (looksRunnable(command) || command.startsWith('$ ')) ? withoutPrompt(command) : undefined;
}

const withoutPrompt = (code: string): string => code.replace(/^\$\s+/, '');

const following = ({ end }: CodeSpan, text: string): string => text.slice(end, end + 80).replace(/\s+/g, ' ');
