import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { isRecord } from '../base/data.ts';
import { expandHome } from '../base/files/paths.ts';
import { nearest, suggest } from '../base/nearest.ts';
import { readBuilt } from '../base/package.ts';
import { userConfigPath } from '../base/project.ts';
import { errorAt, type YamlPath } from '../base/yaml/read.ts';
import { resolveCluster } from './cluster.ts';
import { DEFAULT_TESTS } from './defaults.ts';
import { followAliases } from './models.ts';
import { loadProfiles, profileFiles } from './roles/profiles.ts';
import { loadRoles, roleFiles, rolesFolder, suggestRole } from './roles/roles.ts';
import { resolveSandbox } from './sandbox.ts';
import { type Settings, USER_ONLY } from './schema/settings.ts';
import { configPath, readSettings, type SettingsFile, type SettingsFiles } from './settings-file.ts';
import type { Config, ForgeSettings, OwnKeys } from './types.ts';
import { lackingSlots, mergeModels, type SlotLayers, slotLayers, writtenSlots } from './written-slots.ts';

type Filled =
  | 'graph'
  | 'mutants'
  | 'profile'
  | 'lanes'
  | 'heartbeat'
  | 'poll'
  | 'learning'
  | 'commitMemory'
  | 'limits'
  | 'conversation';
type Defaults = { [Key in Filled]: Required<NonNullable<Settings[Key]>> };

export type CombinedSettings = ReturnType<typeof combine>;

export function loadConfig(memoryDir: string, knownHarnesses: string[]): Config {
  return configWith(readSettings(configPath(memoryDir)), memoryDir, knownHarnesses);
}

/** Every path whose change calls for loading again, whether or not it exists now. */
export const configSources = (memoryDir: string): string[] => [
  configPath(memoryDir),
  userConfigPath(),
  rolesFolder(memoryDir),
  ...roleFiles(rolesFolder(memoryDir)),
  ...profileFiles(memoryDir),
];

/** The configuration that these settings of the project would give. Without a list, any harness passes. */
export function configWith(
  project: SettingsFile,
  memoryDir: string,
  knownHarnesses?: string[],
  user = readSettings(userConfigPath()),
): Config {
  const misplaced = USER_ONLY.find((key) => project.settings[key] !== undefined);
  if (misplaced) {
    const why = misplaced === 'keys' ? "are each user's own" : 'could run a program or redirect a key';
    const cause = `A project may not set ${misplaced}, which ${why}. Move it to ${user.yaml.file}.`;
    throw errorAt(project.yaml, [misplaced], cause);
  }
  const roles = loadRoles(memoryDir);
  const combined = combine(user.settings, project.settings);
  const sandbox = resolveSandbox({ user, project }, memoryDir, combined.allow.providers !== undefined);
  const harnesses = knownHarnesses && [...knownHarnesses, ...Object.keys(combined.harnesses)];
  const layers = slotLayers({ user, project }, memoryDir);
  const models = mergeModels(layers, harnesses);
  const lacking = lackingSlots(layers, models, harnesses);
  const slots = { models, ownModels: layers.own.models, lacking };
  const cluster = resolveCluster(user, memoryDir);
  const config = {
    ...combined,
    ...slots,
    keys: ownKeys(user),
    sandbox,
    cluster,
    // Graphify's graph would be here, and the worker elsewhere.
    graph: combined.graph && !cluster,
    roles,
    profiles: loadProfiles(memoryDir, roles),
  };
  for (const role of Object.keys(models)) checkModels(config, role, layers, harnesses);
  checkReferences(config, { user, project }, harnesses);
  return config;
}

/** Only the dashboard knows its actions, so each comes with the place to blame. */
const ownKeys = ({ settings: { keys = {} }, yaml }: SettingsFile): OwnKeys[] =>
  Object.entries(keys).map(([action, written]) => {
    const { file, line } = errorAt(yaml, ['keys', action], '').problem;
    return { action, written, file, line };
  });

function combine(user: Settings, project: Settings) {
  const defaults = readBuilt<Defaults>('defaults.json');
  const set = { ...defaults, ...user, ...project };
  const budget = (scope: 'worker' | 'step' | 'run') => ({ ...user.budgets?.[scope], ...project.budgets?.[scope] });
  const allow: NonNullable<Settings['allow']> = {
    harnesses: allowedByBoth(user.allow?.harnesses, project.allow?.harnesses),
    providers: allowedByBoth(user.allow?.providers, project.allow?.providers),
  };
  return {
    setup: set.setup || undefined,
    /** Folders that stay from one clean proof to the next, from the project's folder. */
    caches: set.caches ?? [],
    gates: gateCommands(set.gates),
    landGates: gateCommands(set.landGates),
    /** The gates beside which nothing else runs, whatever the lane. */
    exclusiveGates: gateCommands([...(set.gates ?? []), ...(set.landGates ?? [])].filter(({ exclusive }) => exclusive)),
    mutants: set.mutants,
    tests: set.tests ?? DEFAULT_TESTS,
    protected: set.protected ?? [],
    conventions: [...(user.conventions ?? []), ...(project.conventions ?? [])],
    /** In the order in which they start. */
    services: set.services ?? [],
    graph: set.graph,
    profile: set.profile,
    lanes: set.lanes,
    concurrency: new Map(Object.entries({ ...user.concurrency, ...project.concurrency })),
    heartbeat: set.heartbeat,
    issueLabel: set.issueLabel,
    poll: set.poll,
    /** No council meets until the user has agreed to a list. */
    debate: set.debate ?? [],
    learning: set.learning,
    seed: set.seed ?? '',
    branch: set.branch ?? undefined,
    commitMemory: set.commitMemory,
    /** Times are in milliseconds, as is `heartbeat`. */
    limits: { ...defaults.limits, ...user.limits, ...project.limits },
    /** Shares of Main's window, from 0 to 1. */
    conversation: { ...defaults.conversation, ...user.conversation, ...project.conversation },
    budgets: { worker: budget('worker'), step: budget('step'), run: budget('run') },
    /** An absent list allows everything. */
    allow,
    harnesses: user.harnesses ?? {},
    providers: user.providers ?? {},
    forges: byHost(user.forges),
    notify: user.notify,
  };
}

const allowedByBoth = (user?: string[], project?: string[]): string[] | undefined =>
  user && project ? user.filter((name) => project.includes(name)) : (user ?? project);

const gateCommands = (gates: Settings['gates'] = []): string[] => gates.map(({ command }) => command);

/** Refuses a setting that names a profile, role or harness that there is not, in the file that it came from. */
function checkReferences(config: Config, files: SettingsFiles, harnesses?: string[]): void {
  const { user, project } = files;
  check(project.settings.profile ? project : user, ['profile'], 'profile', config.profile, [...config.profiles.keys()]);
  for (const [name, { write = [] }] of Object.entries(config.harnesses)) {
    const missing = write.findIndex((path) => !isAbsolute(expandHome(path)) || !existsSync(expandHome(path)));
    const cause = `harnesses.${name}.write names ${write[missing]}, which is not the whole path of something that exists.`;
    if (missing !== -1) throw errorAt(user.yaml, ['harnesses', name, 'write', missing], cause);
  }
  for (const file of [user, project]) {
    const { mcp = [] } = isRecord(file.settings.sandbox) ? file.settings.sandbox : {};
    const roles = [...config.roles.keys()];
    for (const [at, role] of mcp.entries())
      if (file === project || nearest(role, roles)) check(file, ['sandbox', 'mcp', at], 'role', role, roles);
  }
  for (const { name, path } of harnessesNamedIn(user)) check(user, path, 'harness', name, harnesses);
  for (const name of Object.keys(project.settings.concurrency ?? {}))
    if (isSlipForHarness(config, project, name)) check(project, ['concurrency', name], 'harness', name, harnesses);
}

/** A shared project may name a harness that only some of its users have. A slip would lift the limit of one that they use. */
function isSlipForHarness({ models, harnesses }: Config, { settings }: SettingsFile, name: string): boolean {
  const harnessesIn = (written: Settings['models'] = {}) =>
    Object.values(written)
      .flatMap((slots) => Object.values(slots).flat())
      .flatMap((slot) => (typeof slot === 'object' ? slot.harness : []));
  const isMeant = [...harnessesIn(settings.models), ...(settings.allow?.harnesses ?? [])].includes(name);
  return !isMeant && nearest(name, [...harnessesIn(models), ...Object.keys(harnesses)]) !== undefined;
}

function checkModels(config: Config, role: string, layers: SlotLayers, harnesses?: string[]): void {
  const roles = [...config.roles.keys()];
  const { project, own, user } = layers;
  const layer = [project, own].find(({ models }) => models[role]) ?? user;
  // The user's file serves many projects and branches, and may give a model to a role that only one of them has.
  if (layer !== project && !roles.includes(role) && !nearest(role, roles)) return;
  check(layer.file, [...layer.at, role], 'role', role, roles);
  for (const { slot, kind, file, path } of writtenSlots(layers, config.models, role)) {
    if (typeof slot === 'object') {
      if (file !== project.file) check(file, [...path, 'harness'], 'harness', slot.harness, harnesses);
      continue;
    }
    check(file, path, 'role', slot.slice(1), roles);
    const { cycle } = followAliases(config, role, kind === 'backup' ? 'backup' : 'primary');
    if (cycle) throw errorAt(file.yaml, path, `These aliases go in a circle: ${cycle.join(' → ')}. Give one a slot.`);
  }
}

const harnessesNamedIn = ({ settings: { allow, concurrency = {} } }: SettingsFile) => [
  ...(allow?.harnesses ?? []).map((name, index) => ({ name, path: ['allow', 'harnesses', index] })),
  ...Object.keys(concurrency).map((name) => ({ name, path: ['concurrency', name] })),
];

/** With no list of the known ones, any name passes. */
function check({ yaml }: SettingsFile, path: YamlPath, kind: string, name: string, known?: string[]): void {
  if (!known || known.includes(name)) return;
  const hint = kind === 'role' ? suggestRole(name, known) : suggest(name, known);
  throw errorAt(yaml, path, `There is no ${kind} "${name}". ${hint}`);
}

/** People paste a forge's address from the browser. */
const byHost = (forges: Record<string, ForgeSettings> = {}): Record<string, ForgeSettings> =>
  Object.fromEntries(Object.entries(forges).map(([key, forge]) => [key.replace(/^https?:\/\/|\/.*/gi, ''), forge]));
