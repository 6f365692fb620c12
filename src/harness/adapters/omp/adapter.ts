import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringsIn, type Table, tableAt } from '../../../base/data.ts';
import { settingsIn } from '../../../base/files/data-files.ts';
import { folderNamedBy, inHome } from '../../../base/files/paths.ts';
import type { Adapter, HarnessNeeds, RunRequest } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { getsServers, getsShell, optionFor, withoutMentions } from '../launching.ts';
import { keysOfItsOwn, nonEmptyText, together, urlHosts, within, withOnly } from '../needs/parts.ts';
import { providerWithKey } from '../needs/providers.ts';
import { findServers, skillsAndServers } from '../needs/servers.ts';
import { needsOfModels, providerIn } from '../pi/adapter.ts';
import { piTranslator } from '../pi/events.ts';
import { claudeStateFile } from '../places.ts';
import { copiesOfLogins, takeBackTokens } from './login.ts';

const HEADLESS = 'omp --mode json -p --no-session --no-title --no-lsp --no-extensions --approval-mode yolo'.split(' ');
// Naming the tools leaves out sub-agents.
const READING = 'read,grep,glob,todo';
const PLUGINS = ['agent-plugins', 'claude-plugins', 'omp-plugins'];
const SETTINGS = {
  // Each of its retries hides a dozen requests, and only the user may choose another model.
  retry: { maxRetries: 1, maxDelayMs: 30_000, modelFallback: false, waitForUsageReset: false },
  async: { enabled: false },
  bash: { autoBackground: { enabled: false } },
  // A reminder would draw another message after the result.
  todo: { reminders: false },
  memory: { backend: 'off' },
  startup: { checkUpdate: false },
};

export const omp: Adapter = {
  install: 'bun install -g @oh-my-pi/pi-coding-agent',
  encode: withoutMentions,
  translator: piTranslator,
  needs: ompNeeds,
  tidy: (request) => takeBackTokens(dataFolder(), request),

  launch(request, dir) {
    const { slot, writes } = request;
    const tools = [READING, ...(writes === 'nothing' ? [] : ['edit,write']), ...(getsShell(request) ? ['bash'] : [])];
    const keys = keysOfItsOwn(ompProvider(request), request);
    const prefix = process.env.PI_SHELL_PREFIX || process.env.CLAUDE_CODE_SHELL_PREFIX || '';
    const settings = join(dir, 'settings.yml');
    return {
      argv: [
        ...HEADLESS,
        ...['--config', settings, '--tools', tools.join(',')],
        ...optionFor('--model', slot.model),
        ...optionFor('--thinking', slot.effort),
      ],
      env: keys.length > 0 ? { PI_SHELL_PREFIX: `unset ${keys.join(' ')}; ${prefix}` } : {},
      files: { [settings]: JSON.stringify({ ...SETTINGS, ...(!getsServers(request) && withoutServers(request)) }) },
    };
  },

  inspect: async (_slot, _config, probe) => ({
    version: await askVersion('omp', probe),
    listingNeedsLogin: 'Run "omp" and use /login.',
  }),

  async models(_harness, _config, probe) {
    const { stdout } = await probe(['omp', 'models', '--json']);
    const { models }: { models: { selector: string; thinking: string[] | null }[] } = JSON.parse(stdout);
    return models.map(({ selector, thinking }) => ({ id: selector, efforts: thinking ?? [] }));
  },
};

/** It has no one switch. A list here replaces the user's, so theirs is repeated. */
function withoutServers(request: RunRequest) {
  const { disabledExtensions, disabledProviders } = ompSettings();
  // With CLAUDE_CONFIG_DIR set, it reads Claude Code's files unasked.
  const ofClaude = [claudeStateFile(), join(folderNamedBy('CLAUDE_CONFIG_DIR', '.claude'), 'mcp.json')];
  const more = [join(ompFolder(), '.mcp.json'), ...ofClaude].map((file) => tableAt(settingsIn(file), 'mcpServers'));
  const servers = findServers('omp', request, more);
  return {
    mcp: { enableProjectConfig: false },
    // The user's settings for other tools, such as Cursor.
    enabledProviders: [],
    disabledExtensions: [...stringsIn(disabledExtensions), ...Object.keys(servers).map((name) => `mcp:${name}`)],
    disabledProviders: [...(Array.isArray(disabledProviders) ? disabledProviders : []), ...PLUGINS],
  };
}

const SETTINGS_FILES =
  'models.yml models.yaml models.json AGENTS.md SYSTEM.md APPEND_SYSTEM.md RULES.md rules secrets.yml';

const root = (): string => inHome(process.env.PI_CONFIG_DIR || '.omp');

const ompFolder = (): string => process.env.PI_CODING_AGENT_DIR || join(root(), 'agent');

const movedData = (): string => join(folderNamedBy('XDG_DATA_HOME', '.local/share'), 'omp');

export const dataFolder = (): string => (existsSync(join(movedData(), 'agent.db')) ? movedData() : ompFolder());

const merged = (names: string): Table => Object.assign({}, ...within(ompFolder(), names).map(settingsIn));

const ompSettings = (): Table => merged('config.yaml config.yml');

function ompProvider({ slot }: RunRequest): HarnessNeeds {
  const models = merged('models.json models.yaml models.yml');
  const model = slot.model ?? nonEmptyText(tableAt(ompSettings(), 'modelRoles').default);
  return together(needsOfModels(models, (model && providerIn(models, model)) || providerWithKey()), {
    secrets: ['OMP_AUTH_BROKER_*'],
    hosts: urlHosts(process.env.OMP_AUTH_BROKER_URL),
  });
}

export function ompNeeds(request: RunRequest): HarnessNeeds {
  const folder = ompFolder();
  const needs = together(ompProvider(request), skillsAndServers('omp', request));
  return together(needs, {
    // Its requests to Anthropic ignore the usual ones.
    proxyVariable: 'PI_PROXY',
    own: [root(), folder, movedData()],
    read: [
      ...within(folder, `${SETTINGS_FILES} ${getsServers(request) ? 'mcp.json .mcp.json' : ''}`),
      join(root(), 'natives'),
    ],
    copies: within(folder, 'config.yml config.yaml'),
    kept: copiesOfLogins(dataFolder(), request),
    edited: withOnly(needs.secrets, [inHome('.env'), join(root(), '.env'), join(folder, '.env')]),
  });
}
