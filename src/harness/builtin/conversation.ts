import type { ModelMessage, ToolSet } from 'ai';
import { formatTokens, listOf } from '../../base/text.ts';
import type { WorkerEvent } from '../adapter.ts';
import { fitInRequest, IMAGE_TOKENS, type Image, isOverloadedWithImages, mayBeAboutImages, showing } from './images.ts';
import { CHARACTERS_PER_TOKEN, type ModelClient, type ModelReply, tokensIn } from './model.ts';
import { isOverflow, ModelFailure } from './model-failure.ts';
import { excerpt } from './tools/tool.ts';

/** For a server that does not say. If it is too large, the first overflow corrects it. */
const ASSUMED_WINDOW = 128_000;
const COMPACT_AT = 0.8;
/** Compacting less than this share of the window would lose detail and gain no room. */
const WORTH_COMPACTING = 0.3;
const OVERFLOWS_IN_A_ROW = 3;
const LONGEST_OUTPUT = 40_000;

interface Opening {
  /** Given the most characters that one file may add to it. */
  system(limit: number): string;
  assignment: string;
  tools: ToolSet;
}

/** What the model is sent, kept within its window. The assignment and the user's notes are never summarised. */
export class ModelContext {
  readonly #system: string;
  #window: number;
  #notes: string[] = [];
  #turns: ModelMessage[] = [];
  /** The images among the turns, and those that wait for the next request. Only the latter outlast compaction. */
  #seen: Image[] = [];
  #unseen: Image[] = [];
  /** The provider's own count, as of the first `turns` messages. */
  #counted: { tokens: number; turns: number } | undefined;

  constructor(
    private readonly model: ModelClient,
    private readonly opening: Opening,
    private readonly emit: (event: WorkerEvent) => void,
  ) {
    this.#window = model.contextWindow ?? ASSUMED_WINDOW;
    this.#system = opening.system(this.outputLimit);
  }

  /** The most characters that one tool call may add. */
  get outputLimit(): number {
    return Math.floor(Math.min(LONGEST_OUTPUT, Math.max(2000, (this.#window / 8) * CHARACTERS_PER_TOKEN)));
  }

  add(message: ModelMessage): void {
    this.#turns.push(message);
  }

  addNote(note: string): void {
    const content = `A note from the user who supervises you:\n\n${note}`;
    this.#notes.push(content);
    this.add({ role: 'user', content });
  }

  /** Throws the reason if the next request cannot show it. */
  addImage(image: Image): void {
    if (this.model.served.seesImages === false) {
      throw new Error(`${image.path} is an image, and the server says that this model cannot see images.`);
    }
    const waiting = [...this.#unseen, image];
    if (waiting.length > 1 && (!fitInRequest(waiting, 1 / 2) || waiting.length * IMAGE_TOKENS > this.#window / 4)) {
      throw new Error(`No more images fit in this turn. Read ${image.path} in your next one.`);
    }
    this.#unseen = waiting;
  }

  /** Asks the model, and adds its reply. */
  async next(): Promise<ModelReply> {
    await this.#makeRoom();
    for (let overflows = 0; ; ) {
      try {
        return this.#keep(await this.model.ask(this.#prompt()));
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error;
        const isHeavy = this.#seen.length + this.#unseen.length > 0 && isOverloadedWithImages(error);
        const mayCompact = isHeavy ? this.#seen.length > 0 : isOverflow(error);
        const blamesImages = mayCompact ? overflows > 0 : isHeavy || mayBeAboutImages(error);
        if (blamesImages && this.#unseen.length > 0) {
          this.#dropUnseen(`The server refused: ${error.message}`);
          continue;
        }
        if (!mayCompact || this.#turns.length === 0 || overflows++ === OVERFLOWS_IN_A_ROW) throw error;
        if (!isHeavy) this.#window = Math.min(this.#window, Math.max(error.tokens ?? 0, this.#size())) * COMPACT_AT;
        await this.#compact('The provider says that the context is full');
      }
    }
  }

  async #makeRoom(): Promise<void> {
    if (this.#size() > this.#window * COMPACT_AT && tokensIn(this.#turns) > this.#window * WORTH_COMPACTING) {
      await this.#compact('The context is nearly full');
    }
    if (!fitInRequest([...this.#seen, ...this.#unseen])) await this.#compact('The context is full of images');
    const { window, toAvoidCuts } = this.model.served;
    if (!window || !toAvoidCuts) return;
    if (this.#size() > window && this.#unseen.length > 0) this.#dropUnseen('The window has no room.');
    if (this.#size() > window) {
      const message = `The server gives the model ${window} tokens and would drop the rest unseen, and about ${this.#size()} are needed. ${toAvoidCuts}`;
      throw new ModelFailure({ class: 'context-overflow', message });
    }
  }

  #keep(reply: ModelReply): ModelReply {
    this.#turns = this.#withUnseen();
    this.#seen.push(...this.#unseen.splice(0));
    // Providers refuse a history with a reply that is blank, or is reasoning alone.
    if (reply.message && (reply.text.trim() || reply.calls.length > 0)) this.add(reply.message);
    if (reply.tokens) this.#counted = { tokens: reply.tokens, turns: this.#turns.length };
    return reply;
  }

  #dropUnseen(why: string): void {
    const paths = this.#unseen.splice(0).map(({ path }) => path);
    const names = listOf(paths, paths.length);
    this.emit({ type: 'notice', text: `The model could not be shown ${names}. ${why}` });
    this.add({ role: 'user', content: `You could not be shown ${names}, so do not guess at the content. ${why}` });
  }

  #withUnseen(): ModelMessage[] {
    return this.#unseen.length > 0 ? [...this.#turns, showing(this.#unseen)] : this.#turns;
  }

  #prompt() {
    const { assignment, tools } = this.opening;
    const messages: ModelMessage[] = [{ role: 'user', content: assignment }, ...this.#withUnseen()];
    return { system: this.#system, messages, tools };
  }

  #size(): number {
    if (!this.#counted) return tokensIn(this.#prompt());
    return this.#counted.tokens + tokensIn(this.#withUnseen().slice(this.#counted.turns));
  }

  async #compact(why: string): Promise<void> {
    this.emit({ type: 'notice', text: `${why} at about ${formatTokens(this.#size())} tokens: compacting.` });
    const summary = await recap(this.model, this.opening.assignment, this.#turns, this.#window);
    this.#turns = [{ role: 'user', content: [summary, ...this.#notes].join('\n\n') }];
    this.#seen = [];
    this.#counted = undefined;
  }
}

const SYSTEM = `You are given an engineer's assignment and a log of the work so far. The log is about to be thrown away. \
Write the notes that the engineer needs to go on without it: what is done, with each changed file; what was learned, with \
exact paths, line numbers, commands and errors; what was tried and failed; what is left. Write only the notes, briefly.`;

/**
 * What stands in for the turns so far: the model's notes, then the end of the log, which it may not have seen yet.
 * It is plain text, since providers refuse tool results or signed reasoning whose earlier context is gone.
 */
async function recap(model: ModelClient, assignment: string, turns: ModelMessage[], window: number): Promise<string> {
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
    if (part.type === 'image') return '[an image, which is not kept]';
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
