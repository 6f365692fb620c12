import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from '../../base/errors.ts';
import { readIfThere } from '../../base/files.ts';
import { parseJsonc } from '../../base/jsonc.ts';
import type { Slot } from '../../config/slot.ts';
import type { Adapter, Launch } from '../adapter.ts';
import { versionOf } from '../probe.ts';
import { geminiTranslator } from './gemini-events.ts';
import { flag, withoutMentions } from './launching.ts';

// Its plan mode is not read-only: the model can leave it.
const NEVER = ['invoke_agent', 'enter_plan_mode', 'save_memory'];
const WRITING = ['replace', 'write_file', 'run_shell_command'];
const ENV = { GEMINI_CLI_NO_RELAUNCH: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
/** Gemini 2 takes a budget of tokens where later models take a level. */
const THINKING_BUDGETS: Record<string, number> = { low: 1024, medium: 8192, high: 24_576 };
const EFFORTS = Object.keys(THINKING_BUDGETS);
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

  launch({ slot, writes, lane }, dir) {
    const policy = join(dir, 'policy.toml');
    const denied = writes === 'nothing' ? [...NEVER, ...WRITING] : NEVER;
    const home = slot.effort ? homeWithEffort(slot, dir) : undefined;
    return {
      argv: [
        ...['gemini', '--output-format', 'stream-json', '--approval-mode', writes === 'nothing' ? 'default' : 'yolo'],
        ...flag('--model', slot.model),
        // Naming a policy would otherwise drop the user's own.
        ...['--policy', policy, '--policy', join(userFolder(), 'policies')],
        ...['--include-directories', lane, '--include-directories', dir],
      ],
      env: { ...ENV, ...home?.env },
      files: {
        [policy]: `[[rule]]\ntoolName = ${JSON.stringify(denied)}\ndecision = "deny"\npriority = 900\n`,
        ...home?.files,
      },
    };
  },

  tidy: (_, dir) => rmSync(join(dir, 'home'), { recursive: true, force: true }),

  async inspect(_slot, _config, probe) {
    const version = await versionOf('gemini', probe);
    if (userSettings().security?.auth?.selectedType || AUTH_VARIABLES.some((name) => process.env[name]))
      return { version };
    // Not a problem for certain: it also reads .env files and system settings.
    return {
      version,
      doubt: { text: 'Gemini CLI has no login set up.', fix: 'Run "gemini" once and sign in, or set GEMINI_API_KEY.' },
    };
  },

  async models(_harness, _config, probe) {
    const models: { id: string }[] = JSON.parse(
      (await probe(['gemini', '--list-models', '-o', 'json'], { env: ENV })).stdout,
    );
    return [...new Set([...models.map(({ id }) => id), 'pro', 'flash', 'flash-lite'])].map((id) => ({
      id,
      efforts: EFFORTS,
    }));
  },
};

interface Settings {
  security?: { auth?: { selectedType?: string } };
  modelConfigs?: { customOverrides?: unknown[] };
}

const userFolder = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');

const userSettings = (): Settings => parseJsonc(readIfThere(join(userFolder(), 'settings.json')) ?? '');

/** Effort can be set only in the user's settings. So the run gets a home of links to theirs, with a copy of that file. */
function homeWithEffort({ model, effort = '' }: Slot, dir: string): Omit<Launch, 'argv'> {
  const folder = join(dir, 'home', '.gemini');
  mkdirSync(folder, { recursive: true });
  for (const name of existsSync(userFolder()) ? readdirSync(userFolder()) : []) {
    try {
      if (name !== 'settings.json') symlinkSync(join(userFolder(), name), join(folder, name));
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
  const settings = userSettings();
  const thinkingConfig = model?.startsWith('gemini-2')
    ? { thinkingBudget: THINKING_BUDGETS[effort] }
    : { thinkingLevel: effort.toUpperCase() };
  const override = {
    match: { model: model?.startsWith('gemini-2') ? model : 'chat-base-3' },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  };
  const modelConfigs = {
    ...settings.modelConfigs,
    customOverrides: [...(settings.modelConfigs?.customOverrides ?? []), override],
  };
  return {
    env: { GEMINI_CLI_HOME: join(dir, 'home') },
    files: { [join(folder, 'settings.json')]: JSON.stringify({ ...settings, modelConfigs }) },
  };
}
