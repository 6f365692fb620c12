import { join, resolve } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { expandHome, folderNamedBy } from '../../../base/files/paths.ts';
import { stringsIn, type Table, tableAt } from '../../../base/record.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { getsServers } from '../launching.ts';
import { asText, together, urlHosts, within, withOnly } from '../needs/parts.ts';
import { needsOfProvider } from '../needs/providers.ts';
import { scriptsIn } from '../needs/scripts.ts';
import { skillsAndServers } from '../needs/servers.ts';

// Its own installer puts it in `packages`.
const SETTINGS = 'managed_config.toml AGENTS.md AGENTS.override.md rules hooks.json hooks plugins packages';
const NAMED_FILES = ['model_instructions_file', 'model_catalog_json', 'experimental_compact_prompt_file'];

const ownFolder = (): string => folderNamedBy('CODEX_HOME', '.codex');

/** The system's settings, then the user's. */
export const codexLayers = (): Table[] => ['/etc/codex/config.toml', join(ownFolder(), 'config.toml')].map(settingsIn);

export function chosenSettings(): Table {
  const settings = Object.assign({}, ...codexLayers());
  return { ...settings, ...(settings.profile && tableAt(settings, 'profiles', settings.profile)) };
}

export function codexProvider(): HarnessNeeds {
  const chosen = chosenSettings();
  const name = asText(chosen.model_provider) ?? 'openai';
  const provider = Object.assign({}, ...codexLayers().map((layer) => tableAt(layer, 'model_providers', name)));
  const isOpenAi = name === 'openai' || provider.requires_openai_auth === true;
  const named = stringsIn(NAMED_FILES.map((key) => chosen[key])).map((path) => resolve(ownFolder(), expandHome(path)));
  const urls = [provider.base_url, chosen.openai_base_url, chosen.chatgpt_base_url, process.env.CODEX_OSS_BASE_URL];
  const login = join(ownFolder(), 'auth.json');
  return together(
    (isOpenAi || !provider.base_url) && needsOfProvider(isOpenAi ? 'openai' : name),
    isOpenAi && { secrets: ['CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'] },
    isOpenAi && (settingsIn(login).tokens ? { lent: [{ path: login, isReplaced: true }] } : { copies: [login] }),
    {
      secrets: stringsIn([provider.env_key, provider.env_http_headers]),
      hosts: urlHosts(...urls),
      read: [...scriptsIn([provider.auth, chosen.hooks]), ...named],
    },
  );
}

export function codexNeeds(request: RunRequest): HarnessNeeds {
  const folder = ownFolder();
  const needs = together(codexProvider(), skillsAndServers('codex', request));
  return together(needs, {
    own: [folder],
    read: [...within(folder, SETTINGS), ...scriptsIn(settingsIn(join(folder, 'hooks.json')))],
    copies: within(folder, 'config.toml models_cache.json installation_id'),
    // The logins of its servers.
    write: getsServers(request) ? [join(folder, '.credentials.json')] : [],
    edited: withOnly(needs.secrets, [join(folder, '.env')]),
  });
}
