import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf } from '../base/data.ts';
import { readJson, writeJson } from '../base/files/evidence-files.ts';
import { userStateDir } from '../base/project.ts';
import { whyNotAllowed } from '../config/models.ts';
import type { Config } from '../config/types.ts';
import type { Model } from './adapter.ts';
import { probe } from './probe.ts';
import { requireAdapter } from './registry.ts';

const FRESH_MS = 6 * 60 * 60 * 1000;

/** The models that a harness lists and the project allows. Empty when unknown. */
export async function listModels(harness: string, config: Config): Promise<Model[]> {
  if (config.allow.harnesses?.includes(harness) === false) return [];
  const models = await loadListing(harness, config).catch(() => []);
  return models.filter(({ id }) => !whyNotAllowed(config, { harness, model: id }));
}

/** Cached for some hours, unless `fresh`. With `provider`, no other need be asked. Rejects if the harness could not be asked. */
export async function loadListing(
  harness: string,
  config: Config,
  { fresh, provider }: { fresh?: boolean; provider?: string } = {},
): Promise<Model[]> {
  const path = cachePath(harness, config, provider);
  const cached = fresh ? undefined : readJson<{ at: number; models: Model[] }>(path);
  if (cached && Math.abs(Date.now() - cached.at) < FRESH_MS) return cached.models;
  const models =
    (await requireAdapter({ harness }, config.harnesses[harness]).models?.(harness, config, probe, provider)) ?? [];
  if (models.length > 0) {
    mkdirSync(dirname(path), { recursive: true });
    writeJson(path, { at: Date.now(), models });
  }
  return models;
}

/** A new key, provider or definition changes the listing, so it names another file. */
function cachePath(harness: string, { harnesses, providers, allow }: Config, provider?: string): string {
  const keys = Object.keys(process.env).filter((name) => /_(KEY|TOKEN)$/.test(name));
  const facts = [harness, provider, harnesses[harness], providers, allow.providers, keys.sort()];
  return join(userStateDir(), 'models', `${digestOf(facts)}.json`);
}
