import { clip, oneLine, plainText } from '../../base/text.ts';
import type { Todo, WorkerEvent } from '../../harness/adapter.ts';
import { Recent } from './recent.ts';

export type { Todo };

type ToolEvent = Extract<WorkerEvent, { type: 'tool' }>;
type Result = Extract<WorkerEvent, { type: 'tool-result' }>;

type CallEntry = { kind: 'call'; tool: ToolEvent['kind']; text: string; result?: Pick<Result, 'ok' | 'ms'> };

/** One line of a transcript. `output` is a tool's, and `heading` names the call that it belongs to. */
export type FeedEntry =
  CallEntry | { kind: 'text' | 'thinking' | 'retry' | 'notice' | 'output' | 'heading'; text: string };

const MOST_LINES = 4000;
const MOST_LINE = 2000;
/** A longer line counts as several, so that what is kept stays near a megabyte. */
const USUAL_LINE = 250;
const MOST_OPEN_CALLS = 100;

/** A run's events as lines to read, in bounded memory. */
export class Feed {
  readonly lines = new Recent<FeedEntry>(MOST_LINES);
  todos: Todo[] = [];
  /** How often the harness has retried since it last got anywhere. */
  retries = 0;
  /** The unfinished last line of a block of text. */
  #open: { type: 'text' | 'thinking'; text: string } | undefined;
  readonly #calls = new Map<string, { call: CallEntry; place: number }>();

  add(event: WorkerEvent): void {
    if (event.type === 'usage') return;
    this.retries = event.type === 'retry' ? this.retries + 1 : 0;
    if (event.type === 'todos') this.todos = event.todos;
    else if (event.type === 'tool') this.#call(event);
    else if (event.type === 'tool-result') this.#result(event);
    else if (event.type === 'retry' || event.type === 'notice')
      this.#push({ kind: event.type, text: brief(event.text) });
    else this.#say(event.type, event.text, event.delta === true);
  }

  #push(entry: FeedEntry): void {
    this.#open = undefined;
    this.lines.push(entry);
  }

  #say(type: 'text' | 'thinking', text: string, delta: boolean): void {
    const open = delta && this.#open?.type === type ? this.#open : undefined;
    const parts = ((open?.text ?? '') + text).split(/\r\n?|\n/);
    if (open?.text) this.lines.pop();
    const last = parts.at(-1) ?? '';
    for (const part of last ? parts : parts.slice(0, -1)) {
      const kept = detached(part);
      this.lines.push({ kind: type, text: kept }, Math.ceil(kept.length / USUAL_LINE) || 1);
    }
    this.#open = { type, text: last.slice(0, MOST_LINE + 1) };
  }

  #call({ id, kind, name, detail }: ToolEvent): void {
    const text = kind === 'other' ? `${name} ${brief(detail, 300)}` : brief(detail, 300);
    const call: CallEntry = { kind: 'call', tool: kind, text };
    if (this.#calls.size >= MOST_OPEN_CALLS) this.#calls.clear();
    this.#calls.set(id, { call, place: this.lines.count });
    this.#push(call);
  }

  #result({ id, ok, output, ms }: Result): void {
    const open = this.#calls.get(id);
    if (!open) return;
    this.#calls.delete(id);
    const { call, place } = open;
    this.lines.replace(place, { ...call, result: { ok, ms } });
    const shown = ok ? { shell: 4, search: 2, other: 2, read: 0, edit: 0 }[call.tool] : 8;
    if (shown === 0 || !output.trim()) return;
    // Calls may run side by side, and output must not seem to be another's.
    if (place !== this.lines.count - 1) this.#push({ kind: 'heading', text: call.text });
    for (const line of bothEnds(output, shown)) this.#push({ kind: 'output', text: brief(line, 300) });
  }
}

function bothEnds(output: string, shown: number): string[] {
  const lines = plainText(output)
    .split('\n')
    .filter((line) => line.trim());
  if (lines.length <= shown + 1) return lines;
  const first = Math.min(2, shown - 1);
  return [...lines.slice(0, first), `… ${lines.length - shown} more lines`, ...lines.slice(first - shown)];
}

const brief = (text: string, limit = MOST_LINE): string => detached(oneLine(text.slice(0, 2 * MOST_LINE), limit));

/** A copy, because a slice would keep all of a huge line alive. */
const detached = (text: string): string => Buffer.from(clip(text, MOST_LINE)).toString();
