import type { ModelMessage } from 'ai';
import type { ModelClient } from './model.ts';
import { isOverflow } from './model-failure.ts';
import { excerpt } from './tools/tool.ts';

/** On the low side, as it is for code. */
export const CHARACTERS_PER_TOKEN = 3;

const SYSTEM = `You are given an engineer's assignment and a log of the work so far. The log is about to be thrown away. \
Write the notes that the engineer needs to go on without it: what is done, with each changed file; what was learned, with \
exact paths, line numbers, commands and errors; what was tried and failed; what is left. Write only the notes, briefly.`;

/**
 * What stands in for the turns so far: the model's notes, then the end of the log, which it may not have seen yet.
 * It is plain text, since providers refuse tool results or signed reasoning whose earlier context is gone.
 */
export async function recap(
  model: ModelClient,
  assignment: string,
  turns: ModelMessage[],
  window: number,
): Promise<string> {
  const room = window * CHARACTERS_PER_TOKEN;
  const entries = turns.flatMap(logEntries);
  const lastReply = turns.findLastIndex(({ role }) => role === 'assistant');
  const latest = turns.slice(Math.max(0, lastReply)).flatMap(logEntries);
  const notes = (await notesOn(model, assignment, entries, room / 2)) || fit(entries, room / 10);
  return [
    'Your context was compacted. Your changes are still in the files; read again whatever you need exactly.',
    `Your notes on the work so far:\n\n${excerpt(notes, Math.floor(room / 10))}`,
    `The last thing that happened:\n\n${fit(latest, room / 8)}`,
  ].join('\n\n');
}

/** Empty if the model cannot take even a short log. */
async function notesOn(model: ModelClient, assignment: string, entries: string[], room: number): Promise<string> {
  for (const limit of [room, room / 4]) {
    const task = excerpt(assignment, Math.floor(limit / 4));
    const content = `<assignment>\n${task}\n</assignment>\n\n<log>\n${fit(entries, limit - task.length)}\n</log>`;
    try {
      return (await model.ask({ system: SYSTEM, messages: [{ role: 'user', content }], aside: true })).text.trim();
    } catch (error) {
      if (!isOverflow(error)) throw error;
    }
  }
  return '';
}

function logEntries({ role, content }: ModelMessage): string[] {
  if (typeof content === 'string') return [`[${role}] ${content}`];
  return content.flatMap((part) => {
    if (part.type === 'text') return `[${role}] ${part.text}`;
    if (part.type === 'tool-call') return `[call] ${part.toolName} ${JSON.stringify(part.input)}`;
    if (part.type === 'tool-result' && 'value' in part.output) return `[${part.output.type}] ${part.output.value}`;
    return [];
  });
}

/** Shortens the longest entries first, so that every step of the work stays in sight. */
function fit(entries: string[], room: number): string {
  let each = room;
  const length = () => entries.reduce((total, entry) => total + Math.min(entry.length, each) + 1, 0);
  while (each > 200 && length() > room) each *= 0.8;
  return excerpt(entries.map((entry) => excerpt(entry, Math.floor(each))).join('\n'), Math.floor(room));
}
