import { join } from 'node:path';
import { stringsIn, type Table, tableAt } from '../../../base/data.ts';
import { settingsIn } from '../../../base/files/data-files.ts';
import { folderNamedBy } from '../../../base/files/paths.ts';
import type { Adapter, HarnessNeeds, RunRequest } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { notACommand, optionFor } from '../launching.ts';
import { loginIn, takeBackAll } from '../needs/lent-login.ts';
import { keysOfItsOwn, nonEmptyText, together, urlHosts, variablesIn, within } from '../needs/parts.ts';
import { likelyProvider, needsOfProvider, providerWithKey } from '../needs/providers.ts';
import { filesToRun, skillsAndServers } from '../needs/servers.ts';
import { piTranslator } from './events.ts';

// Extensions are where its sub-agents come from, and a project's own settings can run commands.
const HEADLESS = 'pi --mode json -p --no-session --no-extensions --no-prompt-templates --no-approve'.split(' ');
const ENV = { PI_SKIP_VERSION_CHECK: '1' };
const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const INSTALL = 'npm install -g @earendil-works/pi-coding-agent';

export const pi: Adapter = {
  install: INSTALL,
  encode: notACommand,
  translator: piTranslator,
  needs: piNeeds,
  tidy: (request) => takeBackAll(piNeeds(request)),

  launch: ({ slot, writes, sandbox }) => ({
    argv: [
      ...HEADLESS,
      ...optionFor('--model', slot.model),
      ...optionFor('--thinking', slot.effort),
      ...(writes === 'nothing' ? ['--tools', `read,grep,find,ls${sandbox ? ',bash' : ''}`] : []),
    ],
    env: ENV,
  }),

  async inspect({ model }, _config, probe) {
    const check = model?.includes('/')
      ? probe(['pi', 'auth', 'check', '--model', model, '--json', '--no-refresh'], { env: ENV })
      : undefined;
    const [version, auth] = await Promise.all([askVersion('pi', probe), check]);
    const fix = `With Node 22.19 or later, run "${INSTALL}". On Node 20, npm picks an old one.`;
    if (version.startsWith('0.')) return { version, problem: { text: `pi ${version} is too old.`, fix } };
    const provider = model?.split('/')[0];
    const problem = { text: `pi has no login for ${provider}.`, fix: `Run "pi auth login ${provider}".` };
    return { version, problem: auth?.stdout.includes('credentials_not_configured') ? problem : undefined };
  },

  async models(_harness, _config, probe) {
    const { stdout } = await probe(['pi', '--no-extensions', '--list-models'], { env: ENV });
    return [...stdout.matchAll(/^(\S+) +(\S+) +\S+ +\S+ +(yes|no) /gm)].map(([, provider, model, thinks]) => ({
      id: `${provider}/${model}`,
      efforts: thinks === 'yes' ? EFFORTS : [],
    }));
  },
};

// It would install again the packages that it misses in `npm` and `git`.
const SETTINGS_FILES = 'models.json AGENTS.md CLAUDE.md SYSTEM.md APPEND_SYSTEM.md bin npm git';

export function piNeeds(request: RunRequest): HarnessNeeds {
  const folder = folderNamedBy('PI_CODING_AGENT_DIR', '.pi/agent');
  const [settings, models] = [settingsIn(join(folder, 'settings.json')), settingsIn(join(folder, 'models.json'))];
  const { model } = request.slot;
  const named = model ? providerIn(models, model) : nonEmptyText(settings.defaultProvider);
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
    read: within(folder, SETTINGS_FILES),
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
  read: filesToRun(keys),
});
