// A source's text that belongs to no one card goes above the cards.
import { union } from '../base/data.ts';
import { detectLineEnding } from '../base/text.ts';
import { readLines } from '../memory/markdown/markdown.ts';
import { appendLines, blockQuote } from '../memory/markdown/write.ts';
import { cardsInLabel, contextLabel } from '../memory/plan-context.ts';
import { parsePlan } from '../memory/steps.ts';
import { PLAN_TITLE } from '../memory/steps-edit.ts';
import { fingerprint, originComment } from './origin.ts';

export interface PlacedContext {
  from: string;
  text: string;
  /** The cards that it is about. Without them it is about the whole project. */
  cards?: string[];
}

/** Adds it once. If it is there, it only comes to name the cards that are new. */
export function addContext(text: string, file: string, context: PlacedContext, isFirstImport: boolean): string {
  const comment = commentFor(context);
  const lines = readLines(text, file);
  const at = lines.findIndex((line) => line.text.trim() === comment);
  const old = at === -1 ? undefined : lines[at + 1];
  const named = old && cardsInLabel(old.text);
  const label = context.cards ? contextLabel(union(named ?? [], context.cards)) : 'Imported context';
  if (old && named) return `${text.slice(0, old.start)}**${label}:**${text.slice(old.start + old.text.length)}`;
  // Context that the user has removed since the first import stays removed.
  if (old || !isFirstImport) return text;
  const block = [comment, ...blockQuote(label, context.text).slice(1)];
  const [first] = parsePlan(text, file).cards;
  if (!first) return appendLines(text, file, PLAN_TITLE, block);
  const start = lines[first.line - 1]?.start;
  return appendLines(text.slice(0, start), file, PLAN_TITLE, block) + detectLineEnding(text) + text.slice(start);
}

export function describeContextDrift(text: string, context: PlacedContext): string[] {
  if (!context.cards || text.includes(commentFor(context))) return [];
  return [`The text outside the tasks of ${context.from} differs from the context here, which was left as it is.`];
}

const commentFor = ({ from, text, cards }: PlacedContext): string =>
  originComment({ from, part: 'context', body: cards && fingerprint(text) });
