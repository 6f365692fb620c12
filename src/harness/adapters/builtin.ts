import { messageOf } from '../../base/errors.ts';
import { programCommand, version } from '../../base/package.ts';
import { findProgram } from '../../exec/find-program.ts';
import type { Adapter, Model } from '../adapter.ts';
import { type Endpoint, providerNames, requireKey, resolveModel, resolveProvider } from '../builtin/providers.ts';
import { proxiedFetch } from '../builtin/proxied-fetch.ts';
import { runFiles } from '../runs/run-files.ts';
import { urlHosts } from './needs/parts.ts';
import { nativeProtocol } from './translating.ts';

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const LISTING_TIMEOUT_MS = 5000;

interface ProviderListing {
  data?: { id: string }[];
  /** Google's form. */
  models?: { name: string; supportedGenerationMethods?: string[] }[];
}

export const builtin: Adapter = {
  ...nativeProtocol,
  keepsConventions: true,
  launch: (_, dir) => ({ argv: [...programCommand('worker'), runFiles(dir).request] }),

  needs({ slot, providers }) {
    try {
      const { keyVariable, baseUrl } = resolveModel(slot.model, providers);
      return { secrets: keyVariable ? [keyVariable] : [], hosts: urlHosts(baseUrl) };
    } catch {
      // The worker reports it, as its outcome.
      return {};
    }
  },

  async inspect({ model }, { providers }) {
    try {
      requireKey(resolveModel(model, providers));
      return { version: version() };
    } catch (error) {
      // Its messages give the cause, then the fix.
      const [text = '', ...fix] = messageOf(error).split(/(?<=\.) /);
      return { version: version(), problem: { text, fix: fix.join(' ') || 'Correct it in your own settings.' } };
    }
  },

  async models(_harness, { providers, allow }, _probe, only) {
    if (only) return modelsAt(resolveProvider(only, providers));
    // Ollama needs no key, so something else must show that the user has it.
    const hasOllama = Boolean(providers.ollama || process.env.OLLAMA_HOST || findProgram('ollama'));
    const names = providerNames(providers).filter(
      (name) => (name !== 'ollama' || hasOllama) && allow.providers?.includes(name) !== false,
    );
    const listings = await Promise.allSettled(names.map(async (name) => modelsAt(resolveProvider(name, providers))));
    return listings.flatMap((listing) => (listing.status === 'fulfilled' ? listing.value : []));
  },
};

async function modelsAt(endpoint: Endpoint): Promise<Model[]> {
  const { api, baseUrl, provider } = endpoint;
  const key = requireKey(endpoint) ?? '';
  const bearer = { query: '', headers: key ? { authorization: `Bearer ${key}` } : undefined };
  const { query, headers } = {
    anthropic: { query: '?limit=1000', headers: { 'x-api-key': key, 'anthropic-version': '2023-06-01' } },
    google: { query: '?pageSize=1000', headers: { 'x-goog-api-key': key } },
    openai: bearer,
    'openai-compatible': bearer,
  }[api];
  const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
  const response = await proxiedFetch(`${baseUrl}/models${query}`, { headers, redirect: 'error', signal }).catch(() => {
    throw new Error(`${new URL(baseUrl).origin} does not answer.`);
  });
  if (response.status === 401) throw new Error(`${provider} refuses the key.`);
  // Not every server has a listing.
  const { data, models = [] } = (await response.json().catch(() => ({}))) as ProviderListing;
  const chatModels = models.filter((model) => model.supportedGenerationMethods?.includes('generateContent'));
  const ids = data?.map(({ id }) => id) ?? chatModels.map(({ name }) => name.replace(/^models\//, ''));
  return ids.map((id) => ({ id: `${provider}/${id}`, efforts: EFFORTS }));
}
