import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../request.ts';
import { getsServers } from '../launching.ts';
import { folderOf, hostsOf, together, within } from './parts.ts';
import { needsOfProvider } from './providers.ts';
import { scriptsIn } from './scripts.ts';
import { skillsAndServers } from './servers.ts';
import { settingsIn, stringsIn, tableAt, textOf, withOnly } from './settings.ts';

// Its own installer puts it in `packages`.
const SETTINGS = 'managed_config.toml AGENTS.md AGENTS.override.md rules hooks.json hooks plugins packages';
const NAMED_FILES = ['model_instructions_file', 'model_catalog_json', 'experimental_compact_prompt_file'];

export const CODEX_SYSTEM_SETTINGS = '/etc/codex/config.toml';

const ownFolder = (): string => folderOf('CODEX_HOME', '.codex');

export function codexProvider(): HarnessNeeds {
  const layers = [CODEX_SYSTEM_SETTINGS, join(ownFolder(), 'config.toml')].map(settingsIn);
  const settings = Object.assign({}, ...layers);
  const chosen = { ...settings, ...tableAt(settings, 'profiles', textOf(settings.profile) ?? '') };
  const name = textOf(chosen.model_provider) ?? 'openai';
  const provider = Object.assign({}, ...layers.map((layer) => tableAt(layer, 'model_providers', name)));
  const isOpenAi = name === 'openai' || provider.requires_openai_auth === true;
  const named = stringsIn(NAMED_FILES.map((key) => chosen[key])).map((path) =>
    resolve(ownFolder(), path.replace(/^~(?=\/)/, homedir())),
  );
  const login = join(ownFolder(), 'auth.json');
  return together(
    (isOpenAi || !provider.base_url) && needsOfProvider(isOpenAi ? 'openai' : name),
    isOpenAi && { secrets: ['CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'] },
    isOpenAi && (settingsIn(login).tokens ? { lent: [{ path: login, isReplaced: true }] } : { copies: [login] }),
    {
      secrets: stringsIn([provider.env_key, provider.env_http_headers]),
      hosts: hostsOf(
        provider.base_url,
        chosen.openai_base_url,
        chosen.chatgpt_base_url,
        process.env.CODEX_OSS_BASE_URL,
      ),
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
