import { refusalOf, vendorOf } from '../config/models.ts';
import type { Slot } from '../config/slot.ts';
import type { Config } from '../config/types.ts';
import { findProgram } from '../exec/find-program.ts';
import { resolveProvider } from '../harness/builtin/providers.ts';
import { HARNESS_PROGRAMS } from '../harness/registry.ts';

const BUILTIN_MODELS = {
  anthropic: 'claude-sonnet-5-5',
  openai: 'gpt-5.5',
  google: 'gemini-pro-latest',
  openrouter: 'anthropic/claude-sonnet-5.5',
};

export const HOW_TO_GET_A_HARNESS = [
  `No coding agent was found. Install one (${HARNESS_PROGRAMS.join(', ')}), then run "pitwall model main claude" with its name.`,
  `Or export a key such as ANTHROPIC_API_KEY and run "pitwall model main builtin anthropic/${BUILTIN_MODELS.anthropic}".`,
  '"pitwall demo" needs neither.',
].join('\n');

/** Slots from what is on this machine. Given two vendors, one reviews the other's work and each is the other's backup. */
export function proposeModels(config: Pick<Config, 'allow' | 'providers'>): Config['models'] | undefined {
  const [first, ...others] = slotsFound(config).filter((slot) => !refusalOf(config, slot));
  if (!first) return undefined;
  const second =
    others.find((slot) => vendorOf(slot) && vendorOf(slot) !== vendorOf(first)) ??
    others.find((slot) => !vendorOf(slot));
  if (!second) return { main: { primary: first } };
  return { main: { primary: first, backup: second }, reviewer: { primary: second, backup: first } };
}

function slotsFound({ providers }: Pick<Config, 'providers'>): Slot[] {
  const hasKey = (provider: string) => process.env[resolveProvider(provider, providers).keyVariable ?? '']?.trim();
  const keyed = Object.entries(BUILTIN_MODELS).filter(([provider]) => hasKey(provider));
  return [
    ...HARNESS_PROGRAMS.filter(findProgram).map((harness) => ({ harness })),
    ...keyed.map(([provider, model]) => ({ harness: 'builtin', model: `${provider}/${model}` })),
  ];
}
