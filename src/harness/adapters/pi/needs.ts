import { join } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { folderNamedBy } from '../../../base/files/paths.ts';
import { stringsIn, type Table, tableAt } from '../../../base/record.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { loginIn } from '../needs/lent-login.ts';
import { asText, keysOfItsOwn, together, urlHosts, variablesIn, within } from '../needs/parts.ts';
import { likelyProvider, needsOfProvider, providerWithKey } from '../needs/providers.ts';
import { scriptsIn } from '../needs/scripts.ts';
import { skillsAndServers } from '../needs/servers.ts';

// It would install again the packages that it misses in `npm` and `git`.
const SETTINGS = 'models.json AGENTS.md CLAUDE.md SYSTEM.md APPEND_SYSTEM.md bin npm git';

export function piNeeds(request: RunRequest): HarnessNeeds {
  const folder = folderNamedBy('PI_CODING_AGENT_DIR', '.pi/agent');
  const [settings, models] = [settingsIn(join(folder, 'settings.json')), settingsIn(join(folder, 'models.json'))];
  const { model } = request.slot;
  const named = model ? providerIn(models, model) : asText(settings.defaultProvider);
  const login = join(folder, 'auth.json');
  const stored = Object.entries(settingsIn(login)).filter(([name]) => !named || name === named);
  const provider = together(
    ...[named ?? providerWithKey(), ...stored.map(([name]) => name)].map((name) => needsOfModels(models, name)),
    ...stored.map(([, entry]) => needsOfKeys(tableAt(entry).key)),
  );
  const keys = keysOfItsOwn(provider, request);
  const prefix = [keys.length > 0 && `unset ${keys.join(' ')}`, settings.shellCommandPrefix].filter(Boolean).join('\n');
  return together(provider, skillsAndServers('pi', request), loginIn(login, named), {
    own: [folder],
    read: within(folder, SETTINGS),
    copies: [join(folder, 'models-store.json')],
    edited: {
      [join(folder, 'settings.json')]: JSON.stringify({ ...settings, shellCommandPrefix: prefix || undefined }),
    },
  });
}

/** pi and omp take a model without its provider too. */
export const providerIn = (models: Table, model: string): string | undefined =>
  Object.keys(tableAt(models, 'providers')).find(
    (name) => !model.includes('/') && stringsIn(tableAt(models, 'providers', name).models).includes(model),
  ) ?? likelyProvider(model);

/** A provider, with what the user's file of models says of it. */
export function needsOfModels(models: Table, provider: string | undefined): HarnessNeeds {
  const entry = provider ? tableAt(models, 'providers', provider) : {};
  const parts = [entry, ...(Array.isArray(entry.models) ? entry.models : [])].map((part) => tableAt(part));
  return together(
    needsOfProvider(provider),
    { hosts: urlHosts(...parts.map(({ baseUrl }) => baseUrl)) },
    needsOfKeys(parts.map(({ apiKey, headers }) => [apiKey, headers])),
  );
}

/** A key may be the name of a variable, with or without `$`, or a command after `!`. */
const needsOfKeys = (keys: unknown): HarnessNeeds => ({
  secrets: [...variablesIn(keys), ...stringsIn(keys).filter((text) => Object.hasOwn(process.env, text))],
  read: scriptsIn(keys),
});
