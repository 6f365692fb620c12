import { dirname, join, resolve } from 'node:path';
import { stringsIn, type Table, tableAt } from '../../../base/data.ts';
import { orUndefined } from '../../../base/errors.ts';
import { parseJsonc, settingsIn } from '../../../base/files/data-files.ts';
import { expandHome, folderNamedBy, inHome } from '../../../base/files/paths.ts';
import type { Adapter, HarnessNeeds, RunRequest } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { getsServers, getsShell, optionFor } from '../launching.ts';
import { loginIn, takeBackAll } from '../needs/lent-login.ts';
import { nonEmptyText, together, urlHosts, variablesIn, within } from '../needs/parts.ts';
import { likelyProvider, needsOfProvider, providerWithKey } from '../needs/providers.ts';
import { filesToRun, findServers, skillsAndServers } from '../needs/servers.ts';
import { opencodeTranslator } from './events.ts';

// A permission left at "ask" ends the run with exit 0, hence --auto. Without a title it pays a model for one.
const HEADLESS = 'opencode run --format json --thinking --auto --title worker --print-logs --log-level ERROR';
const WRITING = { task: 'deny', question: 'deny' };
const READING = { ...WRITING, edit: 'deny' };
const ENV = { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_SHARE: '1' };

export const opencode: Adapter = {
  install: 'npm install -g opencode-ai',
  translator: opencodeTranslator,
  needs: opencodeNeeds,

  launch(request) {
    const { slot, writes } = request;
    const permission = { ...(writes === 'nothing' ? READING : WRITING), ...(!getsShell(request) && { bash: 'deny' }) };
    // Its logins are in a file of their own, so no session need be kept.
    const env = { ...ENV, ...withoutServers(request), OPENCODE_DB: ':memory:' };
    return {
      argv: [...HEADLESS.split(' '), ...optionFor('--model', slot.model), ...optionFor('--variant', slot.effort)],
      env: { ...env, OPENCODE_PERMISSION: JSON.stringify(permission) },
    };
  },

  tidy: (request) => takeBackAll(opencodeNeeds(request)),

  inspect: async (_slot, _config, probe) => ({
    version: await askVersion('opencode', probe),
    listingNeedsLogin: 'Run "opencode auth login".',
  }),

  async models(_harness, _config, probe) {
    const { stdout } = await probe(['opencode', 'models', '--verbose'], { env: ENV });
    return [...stdout.matchAll(/^(\S+\/.+)\n(\{\n[\s\S]*?^\})$/gm)].map(([, id = '', json = '']) => ({
      id,
      efforts: Object.keys(JSON.parse(json).variants ?? {}),
    }));
  },
};

const FILES = 'config.json opencode.json opencode.jsonc';
const SETTINGS_FILES =
  'AGENTS.md agent agents mode modes command commands plugin plugins tool tools skill skills node_modules';

const folders = (): string[] => [
  join(folderNamedBy('XDG_CONFIG_HOME', '.config'), 'opencode'),
  inHome('.opencode'),
  ...stringsIn(process.env.OPENCODE_CONFIG_DIR || undefined),
];

const files = (): string[] => [
  ...folders().flatMap((folder) => within(folder, FILES)),
  ...stringsIn(process.env.OPENCODE_CONFIG || undefined),
];

export function opencodeNeeds(request: RunRequest): HarnessNeeds {
  const data = join(folderNamedBy('XDG_DATA_HOME', '.local/share'), 'opencode');
  const state = join(folderNamedBy('XDG_STATE_HOME', '.local/state'), 'opencode');
  const layers = [...files().map(settingsIn), inlineSettings()];
  const named = likelyProvider(request.slot.model ?? layers.map(({ model }) => nonEmptyText(model)).findLast(Boolean));
  const entries = layers.flatMap((layer) =>
    Object.entries(tableAt(layer, 'provider')).flatMap(([name, entry]) => (!named || name === named ? [entry] : [])),
  );
  const login = join(data, 'auth.json');
  const providers = named ? [named] : [providerWithKey(), 'opencode', ...Object.keys(settingsIn(login))];
  return together(
    ...providers.map((provider) => needsOfProvider(provider)),
    ...entries.map(needsOfEntry),
    skillsAndServers('opencode', request),
    loginIn(login, named),
    ...files().map((file) => filesNamedIn(file, request, entries)),
    {
      secrets: ['OPENCODE_CONFIG_CONTENT', 'OPENCODE_AUTH_CONTENT'],
      hosts: ['models.opencode.ai', ...urlHosts(process.env.OPENCODE_MODELS_URL)],
      own: [...folders(), data, state],
      read: [
        ...folders().flatMap((folder) => within(folder, SETTINGS_FILES)),
        ...filesToRun(layers.map(({ plugin }) => plugin)),
        ...stringsIn(process.env.OPENCODE_MODELS_PATH),
        inHome('.claude/CLAUDE.md'),
      ],
      // It adds to its settings as it starts.
      copies: [
        ...files(),
        ...folders().flatMap((folder) => within(folder, 'package.json package-lock.json')),
        join(state, 'model.json'),
      ],
      write: getsServers(request) ? [join(data, 'mcp-auth.json')] : [],
    },
  );
}

/** The variable that turns off every server, for a role that gets none. */
export function withoutServers(request: RunRequest): Record<string, string> {
  if (getsServers(request)) return {};
  const inline = inlineSettings();
  const more = [...files().map(settingsIn), inline].map((layer) => tableAt(layer, 'mcp'));
  const off = Object.keys(findServers('opencode', request, more)).map((name) => [name, { enabled: false }]);
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inline, mcp: Object.fromEntries(off) }) };
}

function needsOfEntry(entry: unknown): HarnessNeeds {
  const { env, api, options } = tableAt(entry);
  const urls = stringsIn([api, tableAt(options).baseURL, tableAt(options).endpoint]).map((url) =>
    url.replace(/\{env:(\w+)\}/g, (_, name: string) => process.env[name] ?? ''),
  );
  return { secrets: [...variablesIn(entry), ...stringsIn(env)], hosts: urlHosts(...urls) };
}

/** It will not start without each `{file:…}`, so those with the keys of others are there, and empty. */
function filesNamedIn(file: string, request: RunRequest, entries: unknown[]): HarnessNeeds {
  const pathsIn = (value: unknown) =>
    stringsIn(value)
      .flatMap((text) => [...text.matchAll(/\{file:([^}]+)\}/g)])
      .map(([, path = '']) => resolve(dirname(file), expandHome(path)));
  const { provider, mcp, ...rest } = settingsIn(file);
  const read = pathsIn([rest, entries, getsServers(request) && mcp]);
  const others = pathsIn([provider, mcp]).filter((path) => !read.includes(path));
  return { read, edited: Object.fromEntries(others.map((path) => [path, ''])) };
}

const inlineSettings = (): Table => orUndefined(() => parseJsonc(process.env.OPENCODE_CONFIG_CONTENT ?? '')) ?? {};
