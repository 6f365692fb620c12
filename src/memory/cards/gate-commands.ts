// Which of the code in a card's items is run, and which only looks meant to be.
import { type CodeSpan, codeSpans } from '../markdown/code-spans.ts';
import {
  hasPlaceholder,
  looksLikeCheck,
  looksLikeCommandLine,
  looksLikeProgram,
  looksRunnable,
  mayBeScript,
} from './command-look.ts';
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
    const isSaidToPass = says.PASSES.test(after) || says.PASSES_BEFORE.test(before);
    const isPrompted = code.startsWith('$ ');
    const isProgram = looksRunnable(code) || (leads && (says.EXITS_0.test(after) || looksLikeCommandLine(code)));
    const standsAlone = leads && says.ENDS.test(after) && looksRunnable(code);
    const isStray = isSaidToPass ? isProgram && isCommand(mention) : standsAlone || (isMarked && looksRunnable(code));
    if (!isPrompted && !isStray) return [];
    const isGate = isSaidToPass
      ? leads || says.PASSES_BEFORE.test(before)
      : leads && (isPrompted || looksLikeCheck(code));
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
  const args = command
    .replace(/ run \S+/, '')
    .split(' ')
    .slice(1);
  const isMeant = end === -1 ? args.every(isArgument) : args.slice(0, 1).every(isArgument) || args.length === 1;
  return isMeant && looksRunnable(command) ? command : undefined;
}

const withoutPrompt = (code: string): string => code.replace(/^\$\s+/, '');
