import { setTimeout as delay } from 'node:timers/promises';
import { type FinishReason, type LanguageModelUsage, type ModelMessage, streamText, type ToolSet } from 'ai';
import type { Failure, Usage } from '../../base/contract.ts';
import { formatDuration } from '../../base/text.ts';
import { costAt, type Price } from '../../config/prices.ts';
import type { WorkerEvent } from '../adapter.ts';
import { concede, openingTerms, type Terms } from './concessions.ts';
import { CONNECTORS, type Connection, vendorWindow } from './connect.ts';
import { Echo } from './echo.ts';
import { IMAGE_TOKENS } from './images.ts';
import { failureOf, ModelFailure } from './model-failure.ts';
import { isVendor, type ResolvedModel } from './providers.ts';
import { askServer, type ServedModel } from './served-model.ts';
import type { ToolCall } from './toolbox.ts';

/** Just under the five minutes after which Node's own fetch gives up, with a message that says less. */
const STALL_MS = 290_000;
const RETRY_MS = 1000;
/** A longer wait belongs to the engine, which tells the user and can offer the backup. */
const LONGEST_RETRY_MS = 30_000;
const PASSING: Failure['class'][] = ['rate-limit', 'overload', 'network', 'stall'];

// The library's warnings would go to stdout, which carries the protocol.
globalThis.AI_SDK_LOG_WARNINGS = false;

interface ModelPrompt {
  system: string;
  messages: ModelMessage[];
  tools?: ToolSet;
  /** Neither shown as it streams nor cached. */
  aside?: boolean;
}

export interface ModelReply {
  /** Absent if the model said nothing at all. */
  message?: ModelMessage;
  text: string;
  calls: ToolCall[];
  /** `echo` if it was cut off for repeating itself. */
  finish: FinishReason | 'echo';
  /** The request and this reply together, if the provider counted them. */
  tokens?: number;
}

interface ModelRun {
  apiKey?: string;
  effort?: string;
  runId: string;
  emit(event: WorkerEvent): void;
  stallMs?: number;
}

/** One model for one run: streams its replies, retries a passing fault once, and keeps the totals. */
export class ModelClient {
  #usage: Usage = {};
  #terms: Terms;
  readonly contextWindow: number | undefined;

  static async open(target: ResolvedModel, run: ModelRun): Promise<ModelClient> {
    // Local servers also speak Anthropic's and OpenAI's own formats.
    const mayBeLocal = target.api !== 'google' && !isVendor(target) && !vendorWindow(target);
    const asks = target.api === 'openai-compatible' || mayBeLocal;
    return new ModelClient(target, run, asks ? await askServer(target, run.apiKey) : {});
  }

  private constructor(
    private readonly target: ResolvedModel,
    private readonly run: ModelRun,
    readonly served: ServedModel,
  ) {
    this.#terms = openingTerms(run.effort);
    const stated = [served.window, target.contextWindow].filter((window) => window !== undefined);
    this.contextWindow = stated.length > 0 ? Math.min(...stated) : vendorWindow(target);
  }

  /** Throws a ModelFailure. */
  async ask(prompt: ModelPrompt): Promise<ModelReply> {
    for (let hasRetried = false; ; ) {
      try {
        const reply = await this.#stream(prompt);
        this.#terms.seeksLeast = false;
        return reply;
      } catch (error) {
        const refusal = failureOf(error);
        const concession = concede(this.#terms, refusal);
        if (concession) {
          this.#terms = concession.terms;
          this.run.emit({ type: 'notice', text: concession.text });
          continue;
        }
        const { class: kind, message, resetAt } = refusal.failure;
        const wait = resetAt === undefined ? RETRY_MS : Math.max(0, resetAt - Date.now());
        if (hasRetried || !PASSING.includes(kind) || wait > LONGEST_RETRY_MS) throw error;
        hasRetried = true;
        this.run.emit({ type: 'retry', text: `${message} (trying again in ${formatDuration(wait)})` });
        await delay(wait);
      }
    }
  }

  async #stream({ system, messages, tools = {}, aside }: ModelPrompt): Promise<ModelReply> {
    const { apiKey, runId, emit, stallMs = STALL_MS } = this.run;
    const connection = await CONNECTORS[this.target.api](this.target, { ...this.#terms, apiKey, runId });
    const { model, options, cacheMark, maxOutputTokens, strictTools: strict } = connection;
    const mark = aside ? undefined : cacheMark;
    const stall = new AbortController();
    const cutOff = new AbortController();
    const silence = setTimeout(() => stall.abort(), stallMs);
    const result = streamText({
      model,
      system: { role: 'system', content: system, providerOptions: mark },
      messages: withCacheMarks(messages, mark),
      tools: Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, { ...tool, strict }])),
      providerOptions: options,
      maxOutputTokens,
      maxRetries: 0,
      abortSignal: AbortSignal.any([stall.signal, cutOff.signal]),
      // Keep-alives and hidden reasoning count as signs of life too.
      includeRawChunks: true,
      onError() {},
    });

    try {
      let previous: string | undefined;
      let said = '';
      let streamed = 0;
      const echo = new Echo();
      for await (const part of result.fullStream) {
        silence.refresh();
        // The library would pass it on without the fields that say most.
        if (part.type === 'raw' && isErrorEvent(part.rawValue)) throw part.rawValue;
        if (part.type === 'error') throw part.error;
        if (part.type === 'text-delta') said += part.text;
        if (part.type === 'tool-input-delta') streamed += part.delta.length;
        if (part.type === 'text-delta' || part.type === 'reasoning-delta') streamed += part.text.length;
        const repeated =
          part.type === 'tool-input-delta'
            ? echo.hear(part.delta, 'call')
            : (part.type === 'text-delta' || part.type === 'reasoning-delta') && echo.hear(part.text, 'prose');
        if (repeated) {
          cutOff.abort();
          // The provider counts only at the end of a reply, and charges for this one all the same.
          const inputTokens = tokensIn({ system, messages, tools });
          this.#count({ inputTokens, outputTokens: Math.ceil(streamed / CHARACTERS_PER_TOKEN), inputTokenDetails: {} });
          // A model that is shown its repeats goes on with them.
          const text = part.type === 'text-delta' ? said.slice(0, -repeated).replace(/\p{Surrogate}$/u, '') : said;
          return { message: { role: 'assistant', content: text }, text, calls: [], finish: 'echo' };
        }
        if (aside || (part.type !== 'text-delta' && part.type !== 'reasoning-delta') || !part.text) continue;
        const type = part.type === 'text-delta' ? 'text' : 'thinking';
        emit({ type, text: part.text, delta: previous === type });
        previous = type;
      }
      stall.signal.throwIfAborted();

      const [step] = await result.steps;
      if (!step || (['other', 'error'].includes(step.finishReason) && !step.rawFinishReason)) {
        throw new ModelFailure({ class: 'network', message: 'The stream ended before the reply was complete.' });
      }
      this.#count(step.usage);
      const tokens = step.usage.totalTokens;
      if (step.rawFinishReason === 'model_context_window_exceeded') {
        const message = 'The context window filled up before the reply was complete.';
        throw new ModelFailure({ class: 'context-overflow', message }, { tokens });
      }
      const message = step.response.messages.find(({ role }) => role === 'assistant');
      const openaiCompatible = step.providerMetadata?.openaiCompatible;
      return {
        message: message && openaiCompatible ? { ...message, providerOptions: { openaiCompatible } } : message,
        text: step.text,
        calls: step.toolCalls.map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input })),
        finish: step.finishReason,
        tokens,
      };
    } catch (error) {
      const silent = `${this.target.provider} sent nothing for ${formatDuration(stallMs)}.`;
      throw stall.signal.aborted ? new ModelFailure({ class: 'stall', message: silent }) : failureOf(error);
    } finally {
      clearTimeout(silence);
    }
  }

  #count(request: RequestUsage): void {
    this.#usage = addUsage(this.#usage, request, this.target.price);
    this.run.emit({ type: 'usage', usage: { ...this.#usage, contextWindow: this.contextWindow } });
  }
}

type RequestUsage = Pick<LanguageModelUsage, 'inputTokens' | 'outputTokens' | 'raw'> & {
  inputTokenDetails: Partial<LanguageModelUsage['inputTokenDetails']>;
};

/** On the low side, as it is for code. */
export const CHARACTERS_PER_TOKEN = 3;

export function tokensIn(value: unknown): number {
  let images = 0;
  const text = JSON.stringify(value, (_, part: { type?: unknown } | null) =>
    part?.type === 'image' ? ++images : part,
  );
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN) + images * IMAGE_TOKENS;
}

const isErrorEvent = (event: unknown): boolean =>
  typeof event === 'object' && event !== null && 'error' in event && Boolean(event.error);

/** Marks the end of this request, to write the cache, and the end of the one before, to be sure of reading it. */
function withCacheMarks(messages: ModelMessage[], mark: Connection['cacheMark']): ModelMessage[] {
  const ends = [messages.length - 1, messages.findLastIndex(({ role }) => role === 'assistant') - 1];
  return messages.map((message, index) => (ends.includes(index) ? { ...message, providerOptions: mark } : message));
}

/** Anthropic, the one provider that reports cache writes, charges this much of the input price for them. */
const CACHE_WRITE_RATE = 1.25;

/** The run's totals after one more request. What the provider does not report stays absent. */
function addUsage(total: Usage, request: RequestUsage, price: Price | undefined): Usage {
  return {
    inputTokens: sum(total.inputTokens, request.inputTokens),
    cachedTokens: sum(total.cachedTokens, request.inputTokenDetails.cacheReadTokens),
    outputTokens: sum(total.outputTokens, request.outputTokens),
    cost: sum(total.cost, requestCost(request, price)),
    contextTokens: request.inputTokens,
  };
}

const sum = (a: number | undefined, b: number | undefined): number | undefined => (b === undefined ? a : (a ?? 0) + b);

function requestCost(usage: RequestUsage, price: Price | undefined): number | undefined {
  if (typeof usage.raw?.cost === 'number') return usage.raw.cost;
  if (!price || usage.inputTokens === undefined) return undefined;
  const { cacheReadTokens: read = 0, cacheWriteTokens: written = 0 } = usage.inputTokenDetails;
  const inputTokens = usage.inputTokens + written * (CACHE_WRITE_RATE - 1);
  return costAt(price, { inputTokens, cachedTokens: read, outputTokens: usage.outputTokens });
}
