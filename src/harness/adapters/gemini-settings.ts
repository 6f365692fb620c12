// Effort, and the sandbox around its tools, can be set only in the user's settings. So a run gets a copy of that file.
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasCode } from '../../base/errors.ts';
import { readIfThere } from '../../base/files.ts';
import { parseJsonc } from '../../base/jsonc.ts';
import type { Slot } from '../../config/slot.ts';
import type { Launch } from '../adapter.ts';
import type { RunRequest } from '../request.ts';
import { getsServers } from './launching.ts';

/** Gemini 2 takes a budget of tokens where later models take a level. */
export const THINKING_BUDGETS: Record<string, number> = { low: 1024, medium: 8192, high: 24_576 };

interface Settings {
  security?: { auth?: { selectedType?: string }; toolSandboxing?: boolean };
  modelConfigs?: { customOverrides?: unknown[] };
  mcpServers?: unknown;
}

export const geminiFolder = (): string => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');

const userText = (): string => readIfThere(join(geminiFolder(), 'settings.json')) ?? '';

export const userSettings = (): Settings => parseJsonc(userText());

/** A broken file stays as it is, for Gemini CLI to say what is wrong with it. */
export function settingsFor(request: RunRequest): string {
  let settings: Settings;
  try {
    settings = userSettings();
  } catch {
    return userText();
  }
  const { modelConfigs, security } = settings;
  const customOverrides = [...(modelConfigs?.customOverrides ?? []), effortOf(request.slot)];
  return JSON.stringify({
    ...settings,
    ...(request.slot.effort && { modelConfigs: { ...modelConfigs, customOverrides } }),
    ...(request.sandbox && { security: { ...security, toolSandboxing: false } }),
    ...(!getsServers(request) && { mcpServers: undefined }),
  });
}

/** With no sandbox to put the copy in place, the run gets a home of links to the user's. */
export function linkedHome(request: RunRequest, dir: string): Omit<Launch, 'argv'> {
  const folder = join(dir, 'home', '.gemini');
  mkdirSync(folder, { recursive: true });
  for (const name of existsSync(geminiFolder()) ? readdirSync(geminiFolder()) : []) {
    try {
      if (name !== 'settings.json') symlinkSync(join(geminiFolder(), name), join(folder, name));
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
  return {
    env: { GEMINI_CLI_HOME: join(dir, 'home') },
    files: { [join(folder, 'settings.json')]: settingsFor(request) },
  };
}

function effortOf({ model, effort = '' }: Slot): unknown {
  const thinkingConfig = model?.startsWith('gemini-2')
    ? { thinkingBudget: THINKING_BUDGETS[effort] }
    : { thinkingLevel: effort.toUpperCase() };
  return {
    match: { model: model?.startsWith('gemini-2') ? model : 'chat-base-3' },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  };
}
