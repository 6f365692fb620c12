// A harness reads the settings that a repository holds for it, and some of them run programs or redirect a key.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseByName } from '../base/files/data-files.ts';
import { readUserFile } from '../base/files/files.ts';
import { foldersDownTo } from '../base/files/paths.ts';
import type { OfferFact } from '../base/offer.ts';
import type { Project } from '../base/project.ts';
import { isRecord } from '../base/record.ts';
import { listOf } from '../base/text.ts';
import { trackedLinkOut } from '../lanes/git/tracked-links.ts';

const SETTINGS = [
  ...['.claude/settings.json', '.claude/settings.local.json', '.mcp.json', 'mcp.json', '.cursor/mcp.json'],
  ...['.codex/config.toml', '.codex/hooks.json', '.gemini/settings.json', '.gemini/.env'],
  ...['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
  ...['.pi/settings.json', '.pi/mcp.json', '.omp/settings.json', '.omp/config.yml', '.omp/mcp.json'],
];

/** Folders of code that a harness loads. */
const CODE = [
  ...['.opencode/plugin', '.opencode/plugins', '.opencode/tool', '.opencode/tools'],
  ...['.pi/extensions', '.omp/extensions', '.omp/hooks', '.omp/tools'],
];

/** Harnesses keep adding settings that run things, so all are shown but these. */
const IDLE = /^(\$schema|theme|ui|permissions\.(deny|ask))(\.|$)/;
const SECRET = /(key|token|secret|password|authorization)$/i;

/** From the top of the repository down to the project's folder. */
export function harnessSettings({ root, prefix }: Pick<Project, 'root' | 'prefix'>): OfferFact[] {
  return foldersDownTo(root, join(root, prefix))
    .flatMap((folder) => [...SETTINGS, ...CODE].map((name) => join(folder, name)))
    .filter((path) => existsSync(path))
    .flatMap((path) => describeFile(path).map((line): OfferFact => ['harness', `${relative(root, path)}: ${line}`]));
}

function describeFile(path: string): string[] {
  if (trackedLinkOut(path)) return ['a link out of the repository'];
  try {
    if (statSync(path).isDirectory()) return [`loads ${listOf(readdirSync(path), 20) || 'nothing'}`];
    return describeSettings(parse(path, readUserFile(path) ?? ''), '');
  } catch {
    return ['cannot be read here, though a harness may read it. Look at it yourself.'];
  }
}

function parse(path: string, text: string): unknown {
  if (!path.endsWith('.env')) return parseByName(path, text);
  // dotenv also takes `NAME: value`, which Node's parser would pass over.
  return Object.fromEntries([...text.matchAll(/^\s*(?:export\s+)?([\w.-]+)\s*[=:](.*)/gm)].map((set) => set.slice(1)));
}

function describeSettings(value: unknown, key: string): string[] {
  if (IDLE.test(key)) return [];
  if (isRecord(value))
    return Object.entries(value).flatMap(([name, each]) => describeSettings(each, key ? `${key}.${name}` : name));
  if (Array.isArray(value) && value.some((each) => typeof each === 'object'))
    return value.flatMap((each) => describeSettings(each, key));
  const text = [value].flat().join(' ');
  // What names a variable, a file or a command is no key, and is what the Human has to see.
  return [`${key} = ${SECRET.test(key) && /^(Bearer )?[\w.=+-]+$/.test(text) ? '(hidden)' : text}`];
}
