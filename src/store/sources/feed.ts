import { formatDuration } from '../../base/format.ts';
import { type Line, linesOf } from '../../base/styled/lines.ts';
import { markdownLine } from '../../base/styled/markdown.ts';
import { accent, bad, dim, good, italic, special, type Text, warn } from '../../base/styled/style.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { Todo, WorkerEvent } from '../../harness/events.ts';
import { Recent } from './recent.ts';

type Call = Extract<WorkerEvent, { type: 'tool' }>;
type Result = Extract<WorkerEvent, { type: 'tool-result' }>;

const MOST_LINES = 4000;
const MOST_LINE = 2000;
/** A longer line counts as several, so that what is kept stays near a megabyte. */
const USUAL_LINE = 250;
const MOST_OPEN_CALLS = 100;
const VERB = 7;

/** A run's events as lines to read, in bounded memory. */
export class Feed {
  readonly lines = new Recent<Line>(MOST_LINES);
  todos: Todo[] = [];
  /** How often the harness has retried since it last got anywhere. */
  retries = 0;
  /** The unfinished last line of a block of text. */
  #open: { type: 'text' | 'thinking'; text: string } | undefined;
  readonly #calls = new Map<string, { call: Call; place: number }>();

  add(event: WorkerEvent): void {
    if (event.type === 'usage') return;
    this.retries = event.type === 'retry' ? this.retries + 1 : 0;
    if (event.type === 'todos') this.todos = event.todos;
    else if (event.type === 'tool') this.#call(event);
    else if (event.type === 'tool-result') this.#result(event);
    else if (event.type === 'retry') this.#push({ lead: warn('retry'.padEnd(VERB)), body: brief(event.text) });
    else if (event.type === 'notice') this.#push({ lead: special('note'.padEnd(VERB)), body: brief(event.text) });
    else this.#say(event.type, event.text, event.delta === true);
  }

  #push(line: Line): void {
    this.#open = undefined;
    this.lines.push(line);
  }

  #say(type: 'text' | 'thinking', text: string, delta: boolean): void {
    const open = delta && this.#open?.type === type ? this.#open : undefined;
    const parts = ((open?.text ?? '') + text).split(/\r\n?|\n/);
    if (open?.text) this.lines.pop();
    const last = parts.at(-1) ?? '';
    for (const part of last ? parts : parts.slice(0, -1)) {
      const kept = detached(part);
      this.lines.push(
        type === 'text' ? markdownLine(kept) : dim(italic(kept)),
        Math.ceil(kept.length / USUAL_LINE) || 1,
      );
    }
    this.#open = { type, text: last.slice(0, MOST_LINE + 1) };
  }

  #call(event: Call): void {
    const call = { ...event, detail: brief(event.detail, 300) };
    if (this.#calls.size >= MOST_OPEN_CALLS) this.#calls.clear();
    this.#calls.set(call.id, { call, place: this.lines.count });
    this.#push(callLine(call, dim('…')));
  }

  #result({ id, ok, output, ms }: Result): void {
    const open = this.#calls.get(id);
    if (!open) return;
    this.#calls.delete(id);
    const { call, place } = open;
    const mark = [ms !== undefined && ms >= 100 && dim(`${formatDuration(ms)} `), ok ? good('✓') : bad('✗')];
    this.lines.replace(place, callLine(call, mark));
    const shown = ok ? { shell: 4, search: 2, other: 2, read: 0, edit: 0 }[call.kind] : 8;
    if (shown === 0 || !output.trim()) return;
    // Calls may run side by side, and output must not seem to be another's.
    if (place !== this.lines.count - 1) this.#push(dim(callLine(call, '').body));
    for (const line of bothEnds(output, shown))
      this.#push({ lead: dim('│ '.padStart(VERB + 2)), body: dim(brief(line, 300)) });
  }
}

function bothEnds(output: string, shown: number): string[] {
  const lines = linesOf(output).filter((line) => line.trim());
  if (lines.length <= shown + 1) return lines;
  const first = Math.min(2, shown - 1);
  return [...lines.slice(0, first), `… ${lines.length - shown} more lines`, ...lines.slice(first - shown)];
}

function callLine({ kind, name, detail }: Call, end: Text) {
  const verb = { shell: '$', other: 'tool', read: 'read', search: 'search', edit: 'edit' }[kind];
  return { lead: accent(verb.padEnd(VERB)), body: kind === 'other' ? `${name} ${detail}` : detail, end };
}

const brief = (text: string, limit = MOST_LINE): string => detached(oneLine(text.slice(0, 2 * MOST_LINE), limit));

/** A copy, because a slice would keep all of a huge line alive. */
const detached = (text: string): string => Buffer.from(clip(text, MOST_LINE)).toString();
