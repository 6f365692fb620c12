import type { LanguageModelUsage } from 'ai';
import type { Usage } from '../../base/contract.ts';
import type { Price } from './providers.ts';

/** Anthropic, the one provider that reports cache writes, charges this much of the input price for them. */
const CACHE_WRITE_RATE = 1.25;

/** The run's totals after one more request. What the provider does not report stays absent. */
export function addUsage(total: Usage, request: LanguageModelUsage, price: Price | undefined): Usage {
  return {
    inputTokens: sum(total.inputTokens, request.inputTokens),
    cachedTokens: sum(total.cachedTokens, request.inputTokenDetails.cacheReadTokens),
    outputTokens: sum(total.outputTokens, request.outputTokens),
    cost: sum(total.cost, costOf(request, price)),
    contextTokens: request.inputTokens,
  };
}

const sum = (a: number | undefined, b: number | undefined): number | undefined => (b === undefined ? a : (a ?? 0) + b);

function costOf(usage: LanguageModelUsage, price: Price | undefined): number | undefined {
  if (typeof usage.raw?.cost === 'number') return usage.raw.cost;
  if (!price || usage.inputTokens === undefined) return undefined;
  const { cacheReadTokens: read = 0, cacheWriteTokens: written = 0 } = usage.inputTokenDetails;
  const input = (usage.inputTokens - read - written + written * CACHE_WRITE_RATE) * price.input;
  return (input + read * (price.cached ?? price.input) + (usage.outputTokens ?? 0) * price.output) / 1e6;
}
