import { dirname, join, resolve } from 'node:path';
import { orUndefined } from '../../../base/errors.ts';
import { parseJsonc, settingsIn } from '../../../base/files/data-files.ts';
import { expandHome, folderNamedBy, inHome } from '../../../base/files/paths.ts';
import { stringsIn, type Table, tableAt } from '../../../base/record.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { getsServers } from '../launching.ts';
import { loginIn } from '../needs/lent-login.ts';
import { asText, together, urlHosts, variablesIn, within } from '../needs/parts.ts';
import { likelyProvider, needsOfProvider, providerWithKey } from '../needs/providers.ts';
import { scriptsIn } from '../needs/scripts.ts';
import { findServers, skillsAndServers } from '../needs/servers.ts';

const FILES = 'config.json opencode.json opencode.jsonc';
const SETTINGS =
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
  const named = likelyProvider(request.slot.model ?? layers.map(({ model }) => asText(model)).findLast(Boolean));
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
        ...folders().flatMap((folder) => within(folder, SETTINGS)),
        ...scriptsIn(layers.map(({ plugin }) => plugin)),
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
