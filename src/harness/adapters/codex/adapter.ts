import { existsSync, rmdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringsIn, type Table, tableAt } from '../../../base/data.ts';
import { orUndefined } from '../../../base/errors.ts';
import { settingsIn } from '../../../base/files/data-files.ts';
import { namesIn } from '../../../base/files/files.ts';
import { expandHome, folderNamedBy, foldersDownTo } from '../../../base/files/paths.ts';
import type { Adapter, HarnessNeeds, RunRequest } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { getsServers, optionFor, resultJsonSchema } from '../launching.ts';
import { takeBackAll } from '../needs/lent-login.ts';
import { keysOfItsOwn, nonEmptyText, together, urlHosts, within, withOnly } from '../needs/parts.ts';
import { needsOfProvider } from '../needs/providers.ts';
import { filesToRun, findServers, skillsAndServers } from '../needs/servers.ts';
import { codexTranslator } from './events.ts';

const SETTINGS = [
  'approval_policy="never"',
  // Without it, tests cannot even listen on loopback.
  'sandbox_workspace_write.network_access=true',
  // A login shell loses the PATH that the gates run with.
  'allow_login_shell=false',
  'agents.enabled=false',
  'features.unbounded_connection_retries=false',
  'tools.update_plan.enabled=true',
  'model_reasoning_summary="auto"',
];
const APPROVAL = 'default_tools_approval_mode';
/** Its sandbox makes these as mount points, and leaves them when it is signalled. */
const LITTER = ['.agents', '.aws', '.codex'];

interface CodexListing {
  models: { slug: string; visibility: string; supported_reasoning_levels: { effort: string }[] }[];
}

export const codex: Adapter = {
  install: 'npm install -g @openai/codex',
  translator: codexTranslator,
  needs: codexNeeds,

  launch(request, dir) {
    const { slot, fields } = request;
    const schema = join(dir, 'result-schema.json');
    const effort = slot.effort ? [`model_reasoning_effort=${JSON.stringify(slot.effort)}`] : [];
    const keyless = keysOfItsOwn(codexProvider(), request).map((name) => `shell_environment_policy.set.${name}=""`);
    const servers = getsServers(request) ? approvedServers(request) : withoutServers(request);
    const settings = [...SETTINGS, ...effort, ...keyless, ...trustInLane(request), ...servers];
    return {
      argv: [
        ...['codex', 'exec', '--json', '--ephemeral', '--skip-git-repo-check', '--output-schema', schema],
        ...['--sandbox', ...sandboxFlags(request)],
        ...optionFor('--model', slot.model),
        ...settings.flatMap((setting) => ['-c', setting]),
        '-',
      ],
      files: { [schema]: resultJsonSchema(fields, { strict: true }) },
    };
  },

  tidy({ lane, cwd }) {
    takeBackAll(codexProvider());
    // One that is the project's own is not empty, and stays.
    for (const name of LITTER) for (const top of [lane, cwd]) orUndefined(() => rmdirSync(join(top, name)));
  },

  async inspect(_slot, _config, probe) {
    const [version, login] = await Promise.all([askVersion('codex', probe), probe(['codex', 'login', 'status'])]);
    const { model_provider, openai_base_url } = chosenSettings();
    const hasOwnProvider = model_provider || openai_base_url;
    if (!login.stderr.includes('Not logged in') || hasOwnProvider || process.env.CODEX_API_KEY) return { version };
    const trouble = { text: 'Codex is not logged in.', fix: 'Run "codex login".' };
    // Settings for the whole system may name a provider too.
    return existsSync('/etc/codex') ? { version, doubt: trouble } : { version, problem: trouble };
  },

  async models(_harness, _config, probe) {
    const { models }: CodexListing = JSON.parse((await probe(['codex', 'debug', 'models'])).stdout);
    return models
      .filter(({ visibility }) => visibility === 'list')
      .map((model) => ({ id: model.slug, efforts: model.supported_reasoning_levels.map(({ effort }) => effort) }));
  },
};

/** Its own would refuse `npm install` and `git add`, and cannot be nested everywhere. */
function sandboxFlags({ sandbox, writes, lane, cwd }: RunRequest): string[] {
  if (sandbox) return ['danger-full-access'];
  return writes === 'nothing' ? ['read-only'] : ['workspace-write', ...(lane === cwd ? [] : ['--add-dir', lane])];
}

/** Short of full access, it refuses a tool that it would ask about. A mode that the user has set stands. */
function approvedServers(request: RunRequest): string[] {
  if (request.sandbox) return [];
  const ofProject = foldersDownTo(request.lane, request.cwd).map((folder) => join(folder, '.codex/config.toml'));
  const layers = [...codexLayers(), ...(trustOf(request) === 'trusted' ? ofProject.map(settingsIn) : [])];
  const servers = layers.flatMap((layer) => Object.entries(tableAt(layer, 'mcp_servers')));
  const hasMode = (name: string) => layers.some((layer) => tableAt(layer, 'mcp_servers', name)[APPROVAL]);
  const names = [...new Set(servers.map(([name]) => name))].filter((name) => !hasMode(name));
  const approved = names.map((name) => `${JSON.stringify(name)}={${APPROVAL}="approve"}`);
  return approved.length > 0 ? [`mcp_servers={${approved.join(',')}}`] : [];
}

/** Each entry must be whole, since Codex may not load the file that the server comes from. */
function withoutServers(request: RunRequest): string[] {
  // A profile's and an administrator's are beside the usual file.
  const files = ['/etc/codex', ownFolder()].flatMap((folder) =>
    (orUndefined(() => namesIn(folder)) ?? []).flatMap((name) =>
      name.endsWith('config.toml') ? join(folder, name) : [],
    ),
  );
  const tables = files.map((file) => tableAt(settingsIn(file), 'mcp_servers'));
  const servers = findServers('codex', request, tables);
  const off = Object.entries(servers).map(
    ([name, server]) =>
      `${JSON.stringify(name)}={enabled=false,${tableAt(server).url ? 'url="http://off.invalid"' : 'command="false"'}}`,
  );
  return ['features.apps=false', 'features.plugins=false', `mcp_servers={${off.join(',')}}`];
}

const trustOf = ({ environment }: RunRequest): unknown =>
  environment && tableAt(codexLayers().at(-1), 'projects', environment.checkout).trust_level;

/** A lane is another repository to it. This has it trusted as far as the checkout is. */
function trustInLane(request: RunRequest): string[] {
  const [trust, lane] = [trustOf(request), request.lane];
  return typeof trust === 'string' ? [`projects={${JSON.stringify(lane)}={trust_level=${JSON.stringify(trust)}}}`] : [];
}

// Its own installer puts it in `packages`.
const SETTINGS_FILES = 'managed_config.toml AGENTS.md AGENTS.override.md rules hooks.json hooks plugins packages';
const NAMED_FILES = ['model_instructions_file', 'model_catalog_json', 'experimental_compact_prompt_file'];

const ownFolder = (): string => folderNamedBy('CODEX_HOME', '.codex');

/** The system's settings, then the user's. */
const codexLayers = (): Table[] => ['/etc/codex/config.toml', join(ownFolder(), 'config.toml')].map(settingsIn);

function chosenSettings(): Table {
  const settings = Object.assign({}, ...codexLayers());
  return { ...settings, ...(settings.profile && tableAt(settings, 'profiles', settings.profile)) };
}

function codexProvider(): HarnessNeeds {
  const chosen = chosenSettings();
  const name = nonEmptyText(chosen.model_provider) ?? 'openai';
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
      read: [...filesToRun([provider.auth, chosen.hooks]), ...named],
    },
  );
}

export function codexNeeds(request: RunRequest): HarnessNeeds {
  const folder = ownFolder();
  const needs = together(codexProvider(), skillsAndServers('codex', request));
  return together(needs, {
    own: [folder],
    read: [...within(folder, SETTINGS_FILES), ...filesToRun(settingsIn(join(folder, 'hooks.json')))],
    copies: within(folder, 'config.toml models_cache.json installation_id'),
    // The logins of its servers.
    write: getsServers(request) ? [join(folder, '.credentials.json')] : [],
    edited: withOnly(needs.secrets, [join(folder, '.env')]),
  });
}
