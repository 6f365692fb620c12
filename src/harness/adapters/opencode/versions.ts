// What differs between opencode 1 and 2, which have the same name.
import { join } from 'node:path';
import { type Table, tableAt } from '../../../base/data.ts';
import type { Launch, Model, Probe, RunRequest } from '../../adapter.ts';
import { probe } from '../../probe.ts';
import { getsServers, getsShell, MAX_RETRIES, optionFor } from '../launching.ts';
import { findServers } from '../needs/servers.ts';
import { serversAt } from '../places.ts';
import { RETRY_MARK } from './events.ts';
import { inlineSettings, settingOf, settingsLayers } from './needs.ts';

export interface Version {
  major: number;
  /** `argv` follows the flags that both take. `settings` are laid over the user's inline ones. */
  launch(request: RunRequest, dir: string): Promise<Launch & { settings: Table }>;
  /** The settings that turn off every MCP server. */
  withoutServers(request: RunRequest): Table;
  models(probe: Probe): Promise<Model[]>;
}

export const ENV = { OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_SHARE: '1' };

/**
 * For servers that no file of the user's names, such as an organisation's. Their tools are called SERVER_TOOL and ask
 * about `*`, while `external_directory` and `doom_loop` ask about more than one character.
 */
const NO_SERVER_TOOLS = { '*_*': { '?': 'deny' } };

export const version1: Version = {
  major: 1,

  async launch(request) {
    const { slot } = request;
    const denied = ['task', ...deniedActions(request, 'bash')];
    const rules = Object.fromEntries(denied.map((action) => [action, 'deny']));
    const permission = { ...rules, ...(!getsServers(request) && NO_SERVER_TOOLS) };
    const [agents, name] = [tableAt(inlineSettings(), 'agent'), agentOf(request)];
    const agent = { ...tableAt(agents, name), permission: { ...tableAt(agents, name, 'permission'), ...permission } };
    return {
      argv: ['--log-level', 'ERROR', ...optionFor('--model', slot.model), ...optionFor('--variant', slot.effort)],
      env: { OPENCODE_PERMISSION: JSON.stringify(permission) },
      settings: { agent: { ...agents, [name]: agent }, ...(!getsServers(request) && this.withoutServers(request)) },
    };
  },

  withoutServers: (request) => ({
    mcp: everyServer(request, { enabled: false }),
    permission: { ...tableAt(inlineSettings(), 'permission'), ...NO_SERVER_TOOLS },
  }),

  async models(probe) {
    const { stdout } = await probe(['opencode', 'models', '--verbose'], { env: ENV });
    return [...stdout.matchAll(/^(\S+\/.+)\n(\{\n[\s\S]*?^\})$/gm)].map(([, id = '', json = '']) => ({
      id,
      efforts: Object.keys(JSON.parse(json).variants ?? {}),
    }));
  },
};

const LONGEST_WAIT_MS = 60_000;

// By itself it retries for minutes and waits out any Retry-After, and shows neither. Its first retry is attempt 2.
const RETRY_PLUGIN = `export default {
  id: 'pitwall.retries',
  async setup({ session }) {
    await session.hook('retry', (event) => {
      if (event.attempt > ${MAX_RETRIES + 1} || event.decision.delay > ${LONGEST_WAIT_MS}) event.decision = { retry: false };
      if (event.decision.retry) process.stderr.write('${RETRY_MARK}' + JSON.stringify(event.error.message) + '\\n');
    });
  },
};
`;

export const version2: Version = {
  major: 2,

  async launch(request, dir) {
    const inline = inlineSettings();
    const off = getsServers(request) ? {} : this.withoutServers(request);
    const denied = ['subagent', ...deniedActions(request, 'shell')];
    // Rules take a tool out of the list, as `execute`, whose calls would not be shown. No rule can lift a policy.
    const rules = [...denied, 'execute'].map((action) => ({ action, resource: '*', effect: 'deny' }));
    const policies = denied.map((action) => ({ action: 'tool.use', resource: `${action}:*`, effect: 'deny' }));
    const [agents, name] = [tableAt(inline, 'agents'), agentOf(request)];
    const agent = tableAt(agents, name);
    const plugin = join(dir, 'plugin');
    return {
      // Its tools would otherwise run in the user's shared service.
      argv: ['--standalone', ...optionFor('--model', await modelWithEffort(request))],
      env: { OPENCODE_LOG_LEVEL: 'error' },
      files: { [join(plugin, 'index.js')]: RETRY_PLUGIN },
      settings: {
        ...off,
        agents: { ...agents, [name]: { ...agent, permissions: after(agent.permissions, rules) } },
        policies: after(off.policies ?? inline.policies, policies),
        plugins: after(inline.plugins, [plugin]),
        experimental: { ...tableAt(inline, 'experimental'), todo: true },
      },
    };
  },

  // The user's policy may allow one by name, and the console may bring some that no file names.
  withoutServers: (request) => ({
    mcp: { servers: everyServer(request, { type: 'local', command: ['false'], disabled: true }) },
    policies: after(inlineSettings().policies, [{ action: 'mcp.use', resource: '*', effect: 'deny' }]),
  }),

  async models(probe) {
    const models = await askApi<ListedModel[]>('/api/model', probe);
    return models.map((model) => ({ id: nameOf(model), efforts: model.variants.map(({ id }) => id) }));
  },
};

const deniedActions = (request: RunRequest, shell: string): string[] => [
  'question',
  ...(request.writes === 'nothing' ? ['edit'] : []),
  ...(getsShell(request) ? [] : [shell]),
];

/** Its rules come after the general ones, and so beat them. */
const agentOf = ({ cwd }: RunRequest): string => settingOf(settingsLayers(cwd), 'default_agent') ?? 'build';

function everyServer(request: RunRequest, entry: Table): Table {
  const ofTheUser = settingsLayers().map((layer) => serversAt(layer, ['mcp']));
  return Object.fromEntries(Object.keys(findServers('opencode', request, ofTheUser)).map((name) => [name, entry]));
}

const after = (theirs: unknown, ours: unknown[]): unknown[] => [theirs ?? [], ours].flat();

interface ListedModel {
  providerID: string;
  id: string;
  variants: { id: string }[];
}

const nameOf = ({ providerID, id }: ListedModel): string => `${providerID}/${id}`;

/** An effort can be given only as a part of the model's name. */
async function modelWithEffort({ slot, cwd }: RunRequest): Promise<string | undefined> {
  if (!slot.effort) return slot.model;
  const named = slot.model ?? settingOf(settingsLayers(cwd), 'model');
  const model = named ?? nameOf(await askApi<ListedModel>('/api/model/default', probe));
  return `${model.replace(/#.*/, '')}#${slot.effort}`;
}

async function askApi<T>(path: string, probe: Probe): Promise<T> {
  const { exitCode, stdout, stderr } = await probe(['opencode', 'api', '--standalone', 'get', path], { env: ENV });
  const answer: { data?: T } = exitCode === 0 ? JSON.parse(stdout) : {};
  if (!answer.data) throw new Error(`opencode named no model. ${stderr}`);
  return answer.data;
}
