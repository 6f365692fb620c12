// Claude Code and Codex file some settings under the checkout's path. A lane is another repository to them.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { readJson } from '../../base/evidence-files.ts';
import { readIfThere } from '../../base/files.ts';
import { isRecord } from '../../base/record.ts';
import type { RunRequest } from '../request.ts';

export const claudeStateFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');

export const codexSettings = (): string =>
  readIfThere(join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml')) ?? '';

/** The user's own rules for the project and, for a role that writes, its servers. */
export function forClaude({ environment, lane, writes }: RunRequest): {
  argv: string[];
  files: Record<string, string>;
} {
  if (!environment) return { argv: [], files: {} };
  const rules = join(environment.checkout, '.claude/settings.local.json');
  const argv = existsSync(rules) ? ['--settings', rules] : [];
  const { mcpServers } = entryFor(readJson(claudeStateFile()), environment.checkout);
  if (writes === 'nothing' || !isRecord(mcpServers) || Object.keys(mcpServers).length === 0) return { argv, files: {} };
  // They may hold keys, so they go with the lane's git directory and not into the run's logs.
  const servers = join(lane, '.git', 'claude-servers.json');
  return { argv: [...argv, '--mcp-config', servers], files: { [servers]: JSON.stringify({ mcpServers }) } };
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
