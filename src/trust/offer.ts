// What the user is shown before they trust a project. Gathering it runs nothing of the project's.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isRecord } from '../base/data.ts';
import { parseByName } from '../base/files/data-files.ts';
import { readUserFile } from '../base/files/files.ts';
import { foldersDownTo } from '../base/files/paths.ts';
import type { Offer, OfferFact } from '../base/offer.ts';
import { type Project, stepsPath } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import { configWith } from '../config/load.ts';
import { describeSlot } from '../config/models.ts';
import { configPath, readSettings } from '../config/settings-file.ts';
import { configEntries } from '../lanes/git/git.ts';
import { JUDGES, judgingHooks } from '../lanes/git/hooks.ts';
import { trackedLinkOut } from '../lanes/git/tracked-links.ts';
import { parsePlan } from '../memory/steps.ts';

/** An archive brings its git settings along. */
const GIT_PROGRAMS =
  '^(core\\.(fsmonitor|sshcommand|askpass|editor)|diff\\.external|gpg\\..*(program|command)|(filter|diff|merge|hook)\\..*\\.(clean|smudge|process|textconv|driver|command))$';

export async function trustOffer(project: Project): Promise<Offer> {
  const facts = await whatWouldRun(project);
  const rest = facts.length > 0 ? 'It names these:' : 'It names no command or harness yet.';
  const text = `Trusting ${visible(project.dir)} lets Pitwall and its agents run its code, now and after later changes. ${rest}`;
  return { title: 'Trust', text, facts, action: 'Trust this project', wary: true };
}

/** The cards come last, since they can fill many screens. */
export async function whatWouldRun(project: Project): Promise<OfferFact[]> {
  const facts = [...inSettings(project), ...harnessSettings(project), ...(await inGit(project)), ...inCards(project)];
  return facts.map(([name, value]) => [visible(name), visible(value)]);
}

/** Dropping a control sequence could hide part of a command, so it is spelt out. Nothing is cut. */
const visible = (text: string): string =>
  text
    .trim()
    .replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (mark) => (mark === '\n' ? ' ⏎ ' : encodeURIComponent(mark)))
    .replace(/ {4,}/g, '   ');

function inSettings({ memoryDir }: Project): OfferFact[] {
  const file = readSettings(configPath(memoryDir));
  // A harness that this user lacks is shown like any other.
  const { setup, gates, landGates, services } = configWith(file, memoryDir);
  const slots = Object.entries(file.settings.models ?? {}).flatMap(([role, { primary, backup, team = [] }]) =>
    [primary, backup, ...team].flatMap((slot) =>
      slot ? `${role} on ${typeof slot === 'string' ? slot : describeSlot(slot)}` : [],
    ),
  );
  const served = services.flatMap(({ name, command, ready, env }) => [
    `${name}: ${command}`,
    ...(ready ? [`${name} is ready by: ${ready}`] : []),
    ...Object.entries(env).map(([variable, value]) => `${name} sets ${variable}=${value}`),
  ]);
  return [
    ...named('setup', setup ? [setup] : []),
    ...named('gate', [...gates, ...landGates]),
    ...named('service', served),
    ...named('model', slots),
  ];
}

/** A card that is done can be reopened. */
function inCards(project: Project): OfferFact[] {
  const { cards } = parsePlan(readUserFile(stepsPath(project)) ?? '', stepsPath(project));
  const firstCards = new Map<string, string>();
  for (const { id, items } of cards)
    for (const command of items.flatMap(({ commands }) => commands))
      if (!firstCards.has(command)) firstCards.set(command, id);
  return [...firstCards].map(([command, id]) => ['card', `${id}: ${command}`]);
}

async function inGit(project: Project): Promise<OfferFact[]> {
  const [hooks, entries] = await Promise.all([
    judgingHooks(project, JUDGES),
    configEntries(project.root, ['--get-regexp', GIT_PROGRAMS]),
  ]);
  const files = hooks.filter(({ executable, argv }) => executable && argv.length === 1);
  const own = entries.filter(({ scope }) => scope === 'local' || scope === 'worktree');
  return [
    ...files.map(({ file }): OfferFact => ['hook', relative(project.root, file)]),
    ...own.map(({ key, value }): OfferFact => ['git', `${key} = ${value}`]),
  ];
}

const named = (name: string, values: string[]): OfferFact[] => values.map((value) => [name, value]);

// A harness reads the settings that a repository holds for it, and some of them run programs or redirect a key.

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
function harnessSettings({ root, prefix }: Pick<Project, 'root' | 'prefix'>): OfferFact[] {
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
  // What names a variable, a file or a command is no key, and is what the user has to see.
  return [`${key} = ${SECRET.test(key) && /^(Bearer )?[\w.=+-]+$/.test(text) ? '(hidden)' : text}`];
}
