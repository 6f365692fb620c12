// Claude Code and Codex file some settings under the checkout's path. A lane is another repository to them.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { readIfThere } from '../../base/files.ts';
import { isRecord } from '../../base/record.ts';
import type { RunRequest } from '../request.ts';
import { flag, getsServers } from './launching.ts';
import { settingsIn } from './needs/settings.ts';

export const claudeStateFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');

export const codexSettings = (): string =>
  readIfThere(join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml')) ?? '';

/** The user's own rules for the project and, for a role that gets them, its servers. */
export function forClaude(request: RunRequest): { argv: string[]; files: Record<string, string> } {
  const { environment, lane, sandbox } = request;
  const rules = environment && join(environment.checkout, '.claude/settings.local.json');
  const { mcpServers } = entryFor(settingsIn(claudeStateFile()), environment?.checkout ?? '');
  const hasServers = getsServers(request) && isRecord(mcpServers) && Object.keys(mcpServers).length > 0;
  // They may hold keys, so they go with the lane and not into the run's logs.
  const folder = sandbox?.scratch ?? join(lane, '.git');
  const [servers, settings] = [join(folder, 'claude-servers.json'), join(folder, 'claude-settings.json')];
  const given = sandbox ? settings : rules && existsSync(rules) ? rules : undefined;
  return {
    argv: [...flag('--settings', given), ...(hasServers ? ['--mcp-config', servers] : [])],
    files: {
      ...(hasServers && { [servers]: JSON.stringify({ mcpServers }) }),
      // It takes only one such file.
      ...(sandbox && { [settings]: JSON.stringify({ ...(rules && settingsIn(rules)), sandbox: { enabled: false } }) }),
    },
  };
}

/** The setting by which the lane is trusted as far as the checkout is. */
export function forCodex({ environment, lane }: RunRequest): string[] {
  const { trust_level: trust } = entryFor(tomlOrNothing(codexSettings()), environment?.checkout ?? '');
  return typeof trust === 'string' ? [`projects={${JSON.stringify(lane)}={trust_level=${JSON.stringify(trust)}}}`] : [];
}

function entryFor(settings: unknown, checkout: string): Record<string, unknown> {
  const entry = isRecord(settings) && isRecord(settings.projects) ? settings.projects[checkout] : undefined;
  return isRecord(entry) ? entry : {};
}

/** Codex says itself what is wrong with its file. */
function tomlOrNothing(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}
