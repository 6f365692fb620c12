// Much of what a run needs can be set only in the user's settings. So it gets a copy of that file.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Table, tableAt } from '../../../base/data.ts';
import { hasCode, orUndefined } from '../../../base/errors.ts';
import { parseJsonc, settingsIn } from '../../../base/files/data-files.ts';
import { namesIn, readIfThere } from '../../../base/files/files.ts';
import { folderNamedBy, inHome } from '../../../base/files/paths.ts';
import type { Env } from '../../../exec/environment.ts';
import type { Launch, RunRequest } from '../../adapter.ts';
import { getsServers } from '../launching.ts';
import { asVariables, isOn, nonEmptyText } from '../needs/parts.ts';

/** Gemini 2 takes a budget of tokens where later models take a level. */
export const THINKING_BUDGETS: Record<string, number> = { low: 1024, medium: 8192, high: 24_576 };

const SYSTEM_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';

export const geminiFolder = (): string => join(folderNamedBy('GEMINI_CLI_HOME', ''), '.gemini');

export const usersSettings = (): Table => settingsIn(join(geminiFolder(), 'settings.json'));

export const dotenvs = (): string[] => [inHome('.env'), join(geminiFolder(), '.env')];

export const geminiVariables = (): Env => ({
  ...asVariables(Object.assign({}, ...dotenvs().map(settingsIn))),
  ...process.env,
});

const selectedLogin = (): string | undefined => nonEmptyText(tableAt(usersSettings(), 'security', 'auth').selectedType);

/** The kind that the user has selected, or else the one that their variables choose, in Gemini CLI's own order. */
export function loginKind(): string | undefined {
  const env = geminiVariables();
  const kinds = {
    'oauth-personal': isOn(env.GOOGLE_GENAI_USE_GCA),
    'vertex-ai': isOn(env.GOOGLE_GENAI_USE_VERTEXAI),
    gateway: env.GOOGLE_GEMINI_BASE_URL,
    'gemini-api-key': env.GEMINI_API_KEY,
    'compute-default-credentials': isOn(env.CLOUD_SHELL) || isOn(env.GEMINI_CLI_USE_COMPUTE_ADC),
  };
  return selectedLogin() ?? Object.entries(kinds).find(([, isChosen]) => isChosen)?.[0];
}

/** Over ACP it finds a key by itself, but takes any other kind of login only from its settings. */
function loginToSelect(): string | undefined {
  const kind = selectedLogin() ? undefined : loginKind();
  return kind === 'gateway' || kind === 'gemini-api-key' ? undefined : kind;
}

/** The user's, the project's or an extension's. */
export function hasToolHooks({ cwd }: RunRequest): boolean {
  const extensions = join(geminiFolder(), 'extensions');
  const files = [
    ...[geminiFolder(), join(cwd, '.gemini'), SYSTEM_FOLDER].map((folder) => join(folder, 'settings.json')),
    ...namesIn(extensions).map((name) => join(extensions, name, 'hooks/hooks.json')),
  ];
  return files.some((file) => {
    const { BeforeTool = [], AfterTool = [] } = tableAt(settingsIn(file), 'hooks');
    return [BeforeTool, AfterTool].flat().length > 0;
  });
}

/** A broken file stays as it is, for Gemini CLI to say what is wrong with it. */
export function settingsFor(request: RunRequest): string {
  const text = readIfThere(join(geminiFolder(), 'settings.json')) ?? '';
  const settings = orUndefined(() => parseJsonc(text));
  if (!settings) return text;
  const [modelConfigs, security] = [tableAt(settings, 'modelConfigs'), tableAt(settings, 'security')];
  const { model, effort } = request.slot;
  const selectedType = loginToSelect();
  return JSON.stringify({
    ...settings,
    modelConfigs: {
      ...modelConfigs,
      ...(effort && { customOverrides: [modelConfigs.customOverrides ?? [], effortOverride(effort, model)].flat() }),
      ...(isLite(model) && { modelChains: { ...tableAt(modelConfigs, 'modelChains'), lite: [onlyModel(model)] } }),
    },
    ...(isLite(model) && { experimental: { ...tableAt(settings, 'experimental'), dynamicModelConfiguration: true } }),
    security: {
      ...security,
      ...(selectedType && { auth: { ...tableAt(security, 'auth'), selectedType } }),
      ...(request.sandbox && { toolSandboxing: false }),
    },
    ...(!getsServers(request) && { mcpServers: undefined }),
  });
}

/** With no sandbox to put the copy in place, a run that needs it gets a home of links to the user's. */
export function homeOfLinks(request: RunRequest, dir: string): Omit<Launch, 'argv'> {
  const { slot, sandbox } = request;
  if (sandbox || !(slot.effort || isLite(slot.model) || loginToSelect())) return {};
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

/** Out of quota, Flash-Lite would go on with Flash and then Pro, which the user has not chosen. */
const isLite = (model = ''): boolean => model.includes('flash-lite');

const onlyModel = (model?: string): Table => ({
  model,
  isLastResort: true,
  actions: {},
  stateTransitions: {},
});
