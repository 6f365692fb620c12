import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { expandHome } from '../base/files/paths.ts';
import { nearest, suggest } from '../base/nearest.ts';
import { isRecord } from '../base/record.ts';
import { errorAt, type YamlPath } from '../base/yaml/read.ts';
import { followAliases } from './models.ts';
import { suggestRole } from './roles/roles.ts';
import type { SettingsFile } from './settings-file.ts';
import type { Config } from './types.ts';

type SettingsFiles = Record<'user' | 'project', SettingsFile>;

/** Refuses a setting that names a profile, role or harness that there is not, in the file that it came from. */
export function checkReferences(config: Config, files: SettingsFiles, knownHarnesses?: string[]): void {
  const { user, project } = files;
  const harnesses = knownHarnesses && [...knownHarnesses, ...Object.keys(config.harnesses)];
  check(project.settings.profile ? project : user, ['profile'], 'profile', config.profile, [...config.profiles.keys()]);
  for (const role of Object.keys(config.models)) checkModels(config, role, files, harnesses);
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
    // A shared project may name a harness that only some of its users have defined.
    for (const { name, path } of harnessesNamedIn(file))
      if (file === user || nearest(name, harnesses ?? [])) check(file, path, 'harness', name, harnesses);
  }
}

function checkModels(config: Config, role: string, { user, project }: SettingsFiles, harnesses?: string[]): void {
  const roles = [...config.roles.keys()];
  const inProject = project.settings.models?.[role];
  // The user's file serves many projects, and may give a model to a role that only one of them has.
  if (!inProject && !roles.includes(role) && !nearest(role, roles)) return;
  check(inProject ? project : user, ['models', role], 'role', role, roles);
  const { primary, backup, team = [] } = config.models[role] ?? {};
  const slots = [
    { slot: primary, key: ['primary'] as const },
    { slot: backup, key: ['backup'] as const },
    ...team.map((slot, at) => ({ slot, key: ['team', at] as const })),
  ];
  for (const { slot, key } of slots) {
    const [file, path] = [inProject?.[key[0]] ? project : user, ['models', role, ...key]];
    if (typeof slot === 'object') check(file, [...path, 'harness'], 'harness', slot.harness, harnesses);
    if (typeof slot !== 'string') continue;
    check(file, path, 'role', slot.slice(1), roles);
    const { cycle } = followAliases(config, role, key[0] === 'backup' ? 'backup' : 'primary');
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
