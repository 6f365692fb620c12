import { join } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { stringsIn, tableAt } from '../../../base/record.ts';
import type { Adapter } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import type { RunRequest } from '../../runs/request.ts';
import { flag, getsServers, getsShell, withoutMentions } from '../launching.ts';
import { keysOfItsOwn } from '../needs/parts.ts';
import { findServers } from '../needs/servers.ts';
import { piTranslator } from '../pi/events.ts';
import { takeBackTokens } from './login.ts';
import { dataFolder, ompFolder, ompNeeds, ompProvider, ompSettings } from './needs.ts';

const HEADLESS = 'omp --mode json -p --no-session --no-title --no-lsp --no-extensions --approval-mode yolo'.split(' ');
// Naming the tools leaves out sub-agents.
const READING = 'read,grep,glob,todo';
const PLUGINS = ['agent-plugins', 'claude-plugins', 'omp-plugins'];
const SETTINGS = {
  // Each of its retries hides a dozen requests, and only the Human may choose another model.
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
        ...flag('--model', slot.model),
        ...flag('--thinking', slot.effort),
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
  const servers = findServers('omp', request, [tableAt(settingsIn(join(ompFolder(), '.mcp.json')), 'mcpServers')]);
  return {
    mcp: { enableProjectConfig: false },
    disabledExtensions: [...stringsIn(disabledExtensions), ...Object.keys(servers).map((name) => `mcp:${name}`)],
    disabledProviders: [...(Array.isArray(disabledProviders) ? disabledProviders : []), ...PLUGINS],
  };
}
