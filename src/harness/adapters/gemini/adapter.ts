import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tableAt } from '../../../base/data.ts';
import { hasCode, orUndefined } from '../../../base/errors.ts';
import { parseJsonc, settingsIn } from '../../../base/files/data-files.ts';
import { namesIn, readIfThere } from '../../../base/files/files.ts';
import { folderNamedBy, inHome } from '../../../base/files/paths.ts';
import type { Adapter, HarnessNeeds, Launch, RunRequest } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { getsServers, getsShell, optionFor, withoutMentions } from '../launching.ts';
import { asVariables, isOn, together, urlHosts, within, withOnly } from '../needs/parts.ts';
import { googleCloud, needsOfProvider, vertex } from '../needs/providers.ts';
import { filesToRun, skillsAndServers } from '../needs/servers.ts';
import { geminiTranslator } from './events.ts';

// Its plan mode is not read-only: the model can leave it.
const NEVER = ['invoke_agent', 'enter_plan_mode', 'save_memory'];
const EDITING = ['replace', 'write_file'];
// Where it would ask, it leaves a tool out. The user's own rules rank higher.
const ALLOW_SERVERS = '[[rule]]\ntoolName = "*"\nmcpName = "*"\ndecision = "allow"\npriority = 0\n';
const ENV = { GEMINI_CLI_NO_RELAUNCH: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
/** Gemini 2 takes a budget of tokens where later models take a level. */
const THINKING_BUDGETS: Record<string, number> = { low: 1024, medium: 8192, high: 24_576 };
const AUTH_VARIABLES = [
  'GEMINI_API_KEY',
  'GOOGLE_GENAI_USE_VERTEXAI',
  'GOOGLE_GENAI_USE_GCA',
  'GEMINI_CLI_USE_COMPUTE_ADC',
];

export const gemini: Adapter = {
  install: 'npm install -g @google/gemini-cli',
  encode: withoutMentions,
  translator: geminiTranslator,
  needs: geminiNeeds,

  launch(request, dir) {
    const { slot, writes, lane, sandbox, mcp } = request;
    const policy = join(dir, 'policy.toml');
    const shell = getsShell(request) ? [] : ['run_shell_command'];
    const denied = [...NEVER, ...(writes === 'nothing' ? EDITING : []), ...shell];
    const home = slot.effort && !sandbox ? homeOfLinks(request, dir) : undefined;
    return {
      argv: [
        ...['gemini', '--output-format', 'stream-json', '--approval-mode', getsShell(request) ? 'yolo' : 'default'],
        // An empty list would allow all.
        ...(getsServers(request) ? [] : ['--allowed-mcp-server-names', 'none-for-this-role']),
        ...optionFor('--model', slot.model),
        // Naming a policy would otherwise drop the user's own.
        ...['--policy', policy, '--policy', join(geminiFolder(), 'policies')],
        ...['--include-directories', lane, '--include-directories', dir],
      ],
      env: { ...ENV, ...home?.env, ...(sandbox && { GEMINI_SANDBOX: 'false' }) },
      files: {
        [policy]: `[[rule]]\ntoolName = ${JSON.stringify(denied)}\ndecision = "deny"\npriority = 900\n${mcp ? ALLOW_SERVERS : ''}`,
        ...home?.files,
      },
    };
  },

  tidy: (_, dir) => rmSync(join(dir, 'home'), { recursive: true, force: true }),

  async inspect(_slot, _config, probe) {
    const version = await askVersion('gemini', probe);
    const { selectedType } = tableAt(settingsIn(join(geminiFolder(), 'settings.json')), 'security', 'auth');
    if (selectedType || AUTH_VARIABLES.some((name) => process.env[name])) return { version };
    // Not a problem for certain: it also reads .env files and system settings.
    const fix = 'Run "gemini" once and sign in, or set GEMINI_API_KEY.';
    return { version, doubt: { text: 'Gemini CLI has no login set up.', fix } };
  },

  async models(_harness, _config, probe) {
    const { stdout } = await probe(['gemini', '--list-models', '-o', 'json'], { env: ENV });
    const models: { id: string }[] = JSON.parse(stdout);
    const ids = new Set([...models.map(({ id }) => id), 'pro', 'flash', 'flash-lite']);
    return [...ids].map((id) => ({ id, efforts: Object.keys(THINKING_BUDGETS) }));
  },
};

const SETTINGS_FILES = 'GEMINI.md policies extensions hooks mcp-server-enablement.json';
const STATE = 'google_accounts.json installation_id trustedFolders.json trusted_hooks.json extension_integrity.json';

export function geminiNeeds(request: RunRequest): HarnessNeeds {
  const folder = geminiFolder();
  const settings = settingsIn(join(folder, 'settings.json'));
  const dotenvs = [inHome('.env'), join(folder, '.env')];
  const env = { ...asVariables(Object.assign({}, ...dotenvs.map(settingsIn))), ...process.env };
  const { selectedType } = tableAt(settings, 'security', 'auth');
  const isGoogleLogin = selectedType === 'oauth-personal' || isOn(env.GOOGLE_GENAI_USE_GCA);
  const needs = together(
    needsOfProvider('google', env),
    { secrets: ['GEMINI_*'], hosts: urlHosts(env.CODE_ASSIST_ENDPOINT) },
    (selectedType === 'vertex-ai' || isOn(env.GOOGLE_GENAI_USE_VERTEXAI)) && vertex(env),
    isGoogleLogin && needsOfProvider('google-gemini-cli', env),
    isGoogleLogin && env.GOOGLE_APPLICATION_CREDENTIALS !== undefined && googleCloud(env),
    skillsAndServers('gemini', request),
  );
  const logins = `oauth_creds.json gemini-credentials.json ${getsServers(request) ? 'mcp-oauth-tokens.json' : ''}`;
  return together(needs, {
    own: [folder],
    read: [...within(folder, SETTINGS_FILES), ...filesToRun(settings.hooks)],
    copies: within(folder, STATE),
    write: within(folder, logins),
    edited: { ...withOnly(needs.secrets, dotenvs), [join(folder, 'settings.json')]: settingsFor(request) },
  });
}

// Effort, and the sandbox around its tools, can be set only in the user's settings. So a run gets a copy of that file.

const geminiFolder = (): string => join(folderNamedBy('GEMINI_CLI_HOME', ''), '.gemini');

/** A broken file stays as it is, for Gemini CLI to say what is wrong with it. */
function settingsFor(request: RunRequest): string {
  const text = readIfThere(join(geminiFolder(), 'settings.json')) ?? '';
  const settings = orUndefined(() => parseJsonc(text));
  if (!settings) return text;
  const modelConfigs = tableAt(settings, 'modelConfigs');
  const { model, effort } = request.slot;
  const customOverrides = effort && [modelConfigs.customOverrides ?? [], effortOverride(effort, model)].flat();
  return JSON.stringify({
    ...settings,
    ...(customOverrides && { modelConfigs: { ...modelConfigs, customOverrides } }),
    ...(request.sandbox && { security: { ...tableAt(settings, 'security'), toolSandboxing: false } }),
    ...(!getsServers(request) && { mcpServers: undefined }),
  });
}

/** With no sandbox to put the copy in place, the run gets a home of links to the user's. */
function homeOfLinks(request: RunRequest, dir: string): Omit<Launch, 'argv'> {
  const folder = join(dir, 'home', '.gemini');
  mkdirSync(folder, { recursive: true });
  for (const name of namesIn(geminiFolder())) {
    try {
      if (name !== 'settings.json') symlinkSync(join(geminiFolder(), name), join(folder, name));
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
  const files = { [join(folder, 'settings.json')]: settingsFor(request) };
  return { env: { GEMINI_CLI_HOME: join(dir, 'home') }, files };
}

function effortOverride(effort: string, model?: string): unknown {
  const takesBudget = model?.startsWith('gemini-2');
  const thinkingConfig = takesBudget
    ? { thinkingBudget: THINKING_BUDGETS[effort] }
    : { thinkingLevel: effort.toUpperCase() };
  const match = { model: takesBudget ? model : 'chat-base-3' };
  return { match, modelConfig: { generateContentConfig: { thinkingConfig } } };
}
