import type { ToolResultPart } from 'ai';
import type { Outcome } from '../../base/contract.ts';
import { oneLine } from '../../base/text.ts';
import { endsWithObject, noResult, resultInText } from '../outcomes/result.ts';
import { ModelContext } from './conversation.ts';
import { instructionsFor } from './instructions.ts';
import type { ModelClient, ModelReply } from './model.ts';
import { type Answer, describeTools, runCall, type ToolCall } from './toolbox.ts';
import type { Workplace } from './tools/tool.ts';

/** How many replies in a row may neither do any work nor give a valid result. */
const MISSES = 4;
const WARN_AT_REPEAT = 3;
const STOP_AT_REPEAT = 8;
/** A server may drop the tools without a word, as llama.cpp does if the chat template has no place for them. */
const NO_CALLS = 'It never called a tool: the model or its server may not support tool calls.';

/** Asks the model and runs its calls, turn by turn, until it hands in a result or shows that it will not. */
export class Agent {
  readonly #conversation: ModelContext;
  readonly #place: Workplace;
  readonly #repeats = new Repeats();
  #handedIn: Outcome | undefined;
  #misses = 0;
  #hasCalled = false;

  constructor(
    model: ModelClient,
    assignment: string,
    private readonly notes: string[],
    place: Omit<Workplace, 'outputLimit' | 'handIn'>,
  ) {
    const system = (limit: number) => instructionsFor(place.request, limit);
    const tools = describeTools(place.request);
    this.#conversation = new ModelContext(model, { system, assignment, tools }, place.emit);
    this.#place = {
      ...place,
      outputLimit: () => this.#conversation.outputLimit,
      handIn: (outcome) => {
        this.#handedIn = outcome;
      },
    };
  }

  /** Throws a ModelFailure. */
  async run(): Promise<Outcome> {
    for (;;) {
      for (const note of this.notes.splice(0)) {
        this.#conversation.addNote(note);
        this.#place.emit({ type: 'notice', text: `Took your note: ${oneLine(note, 200)}` });
      }
      const outcome = await this.#take(await this.#conversation.next());
      if (!outcome) continue;
      // A note that came while the model was finishing may change its result.
      if (outcome.kind !== 'result' || this.notes.length === 0) return outcome;
      this.#say('Your result is held back, because a note has come. Act on it, then submit again.');
    }
  }

  async #take({ finish, calls, text }: ModelReply): Promise<Outcome | undefined> {
    if (finish === 'content-filter') return noResult(`The provider withheld the reply. ${oneLine(text, 400)}`.trim());
    this.#hasCalled ||= calls.length > 0;
    if (finish === 'echo') {
      return this.#miss(
        'Its reply was cut off, because it kept repeating itself.',
        'Your reply was cut off, because it kept repeating itself. No call in it was run. Take one small step.',
      );
    }
    if (finish === 'length') {
      this.#answer(calls.map((call) => toolResult(call, false, 'Not run, because the reply was cut short.')));
      return this.#miss(
        'Its reply was cut at the output limit.',
        'Your reply hit the output limit. Take smaller steps.',
      );
    }
    if (calls.length > 0) return this.#work(calls);

    const outcome = resultInText(text);
    if (outcome.kind === 'result' && endsWithObject(text)) return outcome;
    const cause = outcome.kind === 'no-result' ? outcome.cause : 'It went on talking after its result.';
    return this.#miss(cause, 'That gave no valid result. Go on with the work, or call submit if you have finished.');
  }

  async #work(calls: ToolCall[]): Promise<Outcome | undefined> {
    const results: ToolResultPart[] = [];
    let refusal: string | undefined;
    let failed = false;
    this.#handedIn = undefined;

    // A result goes last, and stands only if the work that came with it went as the model expected.
    for (const call of calls.toSorted((a, b) => Number(isSubmit(a)) - Number(isSubmit(b)))) {
      const times = this.#repeats.count(call);
      if (times === STOP_AT_REPEAT) return noResult(`It made the same ${call.name} call ${times} times over.`);
      const answer: Answer =
        failed && isSubmit(call)
          ? { ok: false, output: 'Not handed in, because another call in this reply failed.' }
          : await runCall(call, this.#place);
      const { ok, output } = answer;
      failed ||= !ok;
      if (!ok && isSubmit(call)) refusal = output;
      const warning = `\n\n[You have made this same call ${times} times. Try something else, or submit "block".]`;
      results[calls.indexOf(call)] = toolResult(call, ok, times >= WARN_AT_REPEAT ? output + warning : output);
    }

    this.#answer(results);
    if (refusal) return this.#miss(`Its result was not accepted. ${oneLine(refusal, 400)}`);
    this.#misses = 0;
    return this.#handedIn;
  }

  #miss(cause: string, advice?: string): Outcome | undefined {
    if (++this.#misses === MISSES) return noResult(this.#hasCalled ? cause : `${NO_CALLS} ${cause}`);
    if (advice) {
      this.#place.emit({ type: 'notice', text: `Asking the model again. ${cause}` });
      this.#say(advice);
    }
    return undefined;
  }

  #answer(content: ToolResultPart[]): void {
    if (content.length > 0) this.#conversation.add({ role: 'tool', content });
  }

  #say(content: string): void {
    this.#conversation.add({ role: 'user', content });
  }
}

const isSubmit = ({ name }: ToolCall): boolean => name === 'submit';

const toolResult = ({ id, name }: ToolCall, ok: boolean, value: string): ToolResultPart => ({
  type: 'tool-result',
  toolCallId: id,
  toolName: name,
  output: { type: ok ? 'text' : 'error-text', value },
});

/** Notices a model that goes in circles, whether round one call or round several. */
class Repeats {
  #seen = new Set<string>();
  #sinceNews = new Map<string, number>();

  /** How often this very call has been made since the model last tried something new. */
  count({ name, input }: ToolCall): number {
    const signature = JSON.stringify([name, input]);
    if (!this.#seen.has(signature)) this.#sinceNews.clear();
    this.#seen.add(signature);
    const times = (this.#sinceNews.get(signature) ?? 0) + 1;
    this.#sinceNews.set(signature, times);
    return times;
  }
}
