import { readBuilt } from '../base/package.ts';
import { userConfigPath } from '../base/project.ts';
import { errorAt } from '../base/yaml/read.ts';
import { DEFAULT_TESTS } from './defaults.ts';
import { checkReferences } from './references.ts';
import { loadProfiles, profileFiles } from './roles/profiles.ts';
import { loadRoles, roleFiles, rolesFolder } from './roles/roles.ts';
import { resolveSandbox } from './sandbox.ts';
import { type Settings, USER_ONLY } from './schema/settings.ts';
import { configPath, parseSettings, readSettings, type SettingsFile } from './settings-file.ts';
import type { Config } from './types.ts';

type Defaults = Pick<
  Config,
  'graph' | 'profile' | 'lanes' | 'heartbeat' | 'learning' | 'commitMemory' | 'limits' | 'conversation'
>;

export function loadConfig(memoryDir: string, knownHarnesses: string[]): Config {
  return configWith(readSettings(configPath(memoryDir)), memoryDir, knownHarnesses);
}

/** The configuration of a project with these settings, whose user has none and which has only the shipped roles. */
export function configFromText(text: string): Config {
  const memoryDir = '/nowhere/.pitwall';
  const user = parseSettings('', userConfigPath());
  return configWith(parseSettings(text, configPath(memoryDir)), memoryDir, undefined, user);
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
    const cause = `A project may not set ${misplaced}, which could run a program or redirect a key. Move it to ${user.yaml.file}.`;
    throw errorAt(project.yaml, [misplaced], cause);
  }
  const roles = loadRoles(memoryDir);
  const combined = combine(user.settings, project.settings);
  const sandbox = resolveSandbox(user, project, memoryDir, combined.allow.providers !== undefined);
  const config = { ...combined, sandbox, roles, profiles: loadProfiles(memoryDir, roles) };
  checkReferences(config, { user, project }, knownHarnesses);
  return config;
}

function combine(user: Settings, project: Settings): Omit<Config, 'roles' | 'profiles' | 'sandbox'> {
  const defaults = readBuilt<Defaults>('defaults.json');
  const set = { ...defaults, ...user, ...project };
  const budget = (scope: keyof Config['budgets']) => ({ ...user.budgets?.[scope], ...project.budgets?.[scope] });
  const roles = Object.keys({ ...user.models, ...project.models });
  return {
    setup: set.setup || undefined,
    caches: set.caches ?? [],
    gates: gateCommands(set.gates),
    landGates: gateCommands(set.landGates),
    exclusiveGates: gateCommands([...(set.gates ?? []), ...(set.landGates ?? [])].filter(({ exclusive }) => exclusive)),
    tests: set.tests ?? DEFAULT_TESTS,
    protected: set.protected ?? [],
    conventions: [...(user.conventions ?? []), ...(project.conventions ?? [])],
    services: set.services ?? [],
    graph: set.graph,
    profile: set.profile,
    lanes: set.lanes,
    concurrency: new Map(Object.entries({ ...user.concurrency, ...project.concurrency })),
    heartbeat: set.heartbeat,
    debate: set.debate ?? [],
    learning: set.learning,
    seed: set.seed ?? '',
    branch: set.branch ?? undefined,
    commitMemory: set.commitMemory,
    limits: { ...defaults.limits, ...user.limits, ...project.limits },
    conversation: { ...defaults.conversation, ...user.conversation, ...project.conversation },
    budgets: { worker: budget('worker'), step: budget('step'), run: budget('run') },
    allow: {
      harnesses: allowedByBoth(user.allow?.harnesses, project.allow?.harnesses),
      providers: allowedByBoth(user.allow?.providers, project.allow?.providers),
    },
    models: Object.fromEntries(roles.map((role) => [role, { ...user.models?.[role], ...project.models?.[role] }])),
    harnesses: user.harnesses ?? {},
    providers: user.providers ?? {},
    notify: user.notify,
  };
}

const allowedByBoth = (user?: string[], project?: string[]): string[] | undefined =>
  user && project ? user.filter((name) => project.includes(name)) : (user ?? project);

const gateCommands = (gates: Settings['gates'] = []): string[] => gates.map(({ command }) => command);
