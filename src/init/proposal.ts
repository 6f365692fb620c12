import { orUndefined } from '../base/errors.ts';
import { parseByName } from '../base/files/data-files.ts';
import type { OfferFact } from '../base/offer.ts';
import { userConfigPath } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { describeSlot, MAIN, resolveSlots, type Slot, vendorOf, whyNotAllowed } from '../config/models.ts';
import { readSettings } from '../config/settings-file.ts';
import type { Config } from '../config/types.ts';
import { findProgram } from '../exec/find-program.ts';
import { requireKey, resolveProvider } from '../harness/builtin/providers.ts';
import { HARNESS_PROGRAMS } from '../harness/registry.ts';
import { isIgnored, type Survey, surveyProject, type Toolchain } from './survey.ts';
import { detectToolchains } from './toolchains.ts';

export interface ProposedSettings {
  /** Such as "npm" or "cargo". */
  found: string[];
  settings: Partial<Pick<Config, 'setup' | 'caches' | 'gates' | 'models'>>;
  /** What the Human should know or mend. */
  notes: string[];
}

const NO_GATES =
  'No test command was found. Add yours to "gates" in .pitwall/config.yaml, so that Pitwall can check each step.';

const NO_CODE = 'There is no code yet, so the first card will set up the tests and propose the gates.';

export async function propose(dir: string): Promise<ProposedSettings> {
  const { allow = {}, providers = {}, models: own = {} } = readSettings(userConfigPath()).settings;
  const survey = await surveyProject(dir);
  const toolchains = detectToolchains(survey);
  const setup = toolchains.flatMap((toolchain) => toolchain.setup).join(' && ');
  const gates = toolchains.flatMap((toolchain) => toolchain.gates);
  const caches = toolchains.flatMap((toolchain) => toolchain.caches ?? []);
  const hasOwnModels = resolveSlots({ models: own }, MAIN).primary !== undefined;
  const models = hasOwnModels ? undefined : withoutRolesIn(own, proposeModels({ allow, providers }));
  const notes = [
    ...(await Promise.all(toolchains.map((toolchain) => notesOn(toolchain, survey, dir)))).flat(),
    ...(gates.length > 0 ? [] : [survey.files.length > 0 ? NO_GATES : NO_CODE]),
    ...(hasOwnModels ? [`The models in ${userConfigPath()} apply.`] : models ? [] : [HOW_TO_GET_A_HARNESS]),
  ];
  const settings = {
    ...(setup && { setup }),
    ...(caches.length > 0 && { caches }),
    ...(gates.length > 0 && { gates }),
    ...(models && { models }),
  };
  return { found: toolchains.map(({ name }) => name), settings, notes };
}

export function describeProposal({ found, settings }: ProposedSettings): OfferFact[] {
  const { setup, caches = [], gates = [], models = {} } = settings;
  return [
    ...(found.length > 0 ? [fact('found', listOf(found))] : []),
    ...(setup ? [fact('setup', setup)] : []),
    ...caches.map((folder) => fact('cache', folder)),
    ...gates.map((gate) => fact('gate', gate)),
    ...Object.keys(models).map((role) => {
      const { primary, backup } = resolveSlots({ models }, role);
      const slots = [primary, backup].flatMap((slot) => (slot ? describeSlot(slot) : []));
      return fact(role, slots.join(', with the backup '));
    }),
  ];
}

const fact = (name: string, value: string): OfferFact => [name, value];

/** The project's slots would win over the user's. */
function withoutRolesIn(own: Config['models'], proposed: Config['models'] | undefined): Config['models'] | undefined {
  return proposed && Object.fromEntries(Object.entries(proposed).filter(([role]) => !own[role]?.primary));
}

async function notesOn({ manifest, leaves }: Toolchain, survey: Survey, dir: string): Promise<string[]> {
  const notes: string[] = [];
  if (manifest.endsWith('.toml') && !orUndefined(() => parseByName(manifest, survey.read(manifest))))
    notes.push(`${manifest} is not valid TOML, so nothing in it was read. Mend it, and check the setup and the gates.`);
  if (!survey.isCommitted(manifest)) notes.push(`Commit ${manifest}: workers see only what is committed.`);
  if (leaves && !(await isIgnored(dir, `${leaves}/x.pyc`))) {
    notes.push(`Add ${leaves}/ to .gitignore and commit that, or its files will count as a worker's changes.`);
  }
  return notes;
}

const BUILTIN_MODELS = {
  anthropic: 'claude-sonnet-5-5',
  openai: 'gpt-5.5',
  google: 'gemini-pro-latest',
  openrouter: 'anthropic/claude-sonnet-5.5',
};

const HOW_TO_GET_A_HARNESS = [
  `No coding agent was found. Install one (${HARNESS_PROGRAMS.join(', ')}), then run "pitwall model main claude" with its name.`,
  `Or export a key such as ANTHROPIC_API_KEY and run "pitwall model main builtin anthropic/${BUILTIN_MODELS.anthropic}".`,
  '"pitwall demo" needs neither.',
].join('\n');

/** Slots from what is on this machine. Given two vendors, one reviews the other's work and each is the other's backup. */
function proposeModels(config: Pick<Config, 'allow' | 'providers'>): Config['models'] | undefined {
  const [first, ...others] = slotsFound(config).filter((slot) => !whyNotAllowed(config, slot));
  if (!first) return undefined;
  const second =
    others.find((slot) => vendorOf(slot) && vendorOf(slot) !== vendorOf(first)) ??
    others.find((slot) => !vendorOf(slot));
  if (!second) return { main: { primary: first } };
  return { main: { primary: first, backup: second }, reviewer: { primary: second, backup: first } };
}

function slotsFound({ providers }: Pick<Config, 'providers'>): Slot[] {
  const hasKey = (provider: string) => orUndefined(() => requireKey(resolveProvider(provider, providers)));
  const keyed = Object.entries(BUILTIN_MODELS).filter(([provider]) => hasKey(provider));
  return [
    ...HARNESS_PROGRAMS.filter(findProgram).map((harness) => ({ harness })),
    ...keyed.map(([provider, model]) => ({ harness: 'builtin', model: `${provider}/${model}` })),
  ];
}
