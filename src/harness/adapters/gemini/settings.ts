// Effort, and the sandbox around its tools, can be set only in the user's settings. So a run gets a copy of that file.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, orUndefined } from '../../../base/errors.ts';
import { parseJsonc } from '../../../base/files/data-files.ts';
import { namesIn, readIfThere } from '../../../base/files/files.ts';
import { folderNamedBy } from '../../../base/files/paths.ts';
import { tableAt } from '../../../base/record.ts';
import type { Launch } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { getsServers } from '../launching.ts';

/** Gemini 2 takes a budget of tokens where later models take a level. */
export const THINKING_BUDGETS: Record<string, number> = { low: 1024, medium: 8192, high: 24_576 };

export const geminiFolder = (): string => join(folderNamedBy('GEMINI_CLI_HOME', ''), '.gemini');

/** A broken file stays as it is, for Gemini CLI to say what is wrong with it. */
export function settingsFor(request: RunRequest): string {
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
export function linkedHome(request: RunRequest, dir: string): Omit<Launch, 'argv'> {
  const folder = join(dir, 'home', '.gemini');
  mkdirSync(folder, { recursive: true });
  for (const name of namesIn(geminiFolder())) {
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

function effortOverride(effort: string, model?: string): unknown {
  const takesBudget = model?.startsWith('gemini-2');
  const thinkingConfig = takesBudget
    ? { thinkingBudget: THINKING_BUDGETS[effort] }
    : { thinkingLevel: effort.toUpperCase() };
  return {
    match: { model: takesBudget ? model : 'chat-base-3' },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  };
}
