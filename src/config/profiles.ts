import { join } from 'node:path';
import { readUserFile } from '../base/files.ts';
import { suggest } from '../base/nearest.ts';
import { errorAt, parseYaml, type YamlFile, type YamlPath } from '../base/yaml-read.ts';
import { DEFAULT_PROFILE } from './defaults.ts';
import { leavesWork, roleFolders } from './roles.ts';
import type { Role, Stage } from './types.ts';
import { flag, listOf, MAX_SETTINGS_BYTES, named, readBy, section, text } from './values.ts';

const roleName = text("a role's name").transform((name) => name.toLowerCase());

const stageSchema = section({
  role: roleName,
  repairs: flag.default(false),
  red: flag.optional(),
  fresh: flag.optional(),
  revise: roleName.optional(),
  block: roleName.optional(),
});

const profilesSchema = named(listOf(stageSchema));

export const profileFiles = (memoryDir: string): string[] =>
  roleFolders(memoryDir).map((folder) => join(folder, 'profiles.yaml'));

export function loadProfiles(memoryDir: string, roles: Map<string, Role>): Map<string, Stage[]> {
  const written = new Map<string, () => Stage[]>();
  for (const file of profileFiles(memoryDir)) {
    const yaml = parseYaml(readUserFile(file, MAX_SETTINGS_BYTES) ?? '', file, 'text');
    for (const [name, stages] of Object.entries(readBy(profilesSchema, yaml))) {
      written.set(name.toLowerCase(), () => checked(stages, { yaml, name, roles }));
    }
  }
  // A profile that the project replaces need not fit the project's roles.
  return new Map([...written].map(([name, check]) => [name, check()]));
}

function checked(stages: Stage[], { yaml, name, roles }: { yaml: YamlFile; name: string; roles: Map<string, Role> }) {
  const fail = (path: YamlPath, cause: string) => errorAt(yaml, [name, ...path], cause);
  const earlier: string[] = [];
  for (const [index, stage] of stages.entries()) {
    const role = roles.get(stage.role);
    if (!role) throw fail([index], `There is no role "${stage.role}". ${suggest(stage.role, [...roles.keys()])}`);
    if (earlier.includes(stage.role)) throw fail([index], `${stage.role} is in ${name} twice. Keep one stage.`);
    if (!['result', 'report', 'brief'].includes(role.output))
      throw fail([index], `${stage.role} gives no verdict, so it cannot be a stage. Remove it.`);
    earlier.push(stage.role);
    for (const verdict of ['revise', 'block'] as const) {
      const target = stage[verdict];
      if (target === undefined || earlier.includes(target)) continue;
      throw fail([index, verdict], `${verdict} must name this stage or one before it. ${suggest(target, earlier)}`);
    }
    if (stage.repairs && !leavesWork(role)) {
      throw fail([index, 'repairs'], `${stage.role} writes nothing, so it cannot repair. Remove "repairs".`);
    }
    if (stage.red && (role.writes !== 'tests' || role.judges))
      throw fail([index, 'red'], `${stage.role} must have "writes: tests" and "judges: false" to write tests first.`);
  }
  const writer = stages.find(({ role }) => roles.get(role)?.writes === 'targets');
  if (!writer) throw fail([], `No stage of ${name} can do the work. Add a role that has "writes: targets".`);
  if (name.toLowerCase() === DEFAULT_PROFILE && !stages.some(({ role }) => roles.get(role)?.judges)) {
    throw fail([], `${name} is what a step becomes when it needs review, so it must have a role that judges. Add one.`);
  }
  const repairer = stages.find(({ repairs }) => repairs) ?? writer;
  return stages.map((stage) => ({ ...stage, repairs: stage === repairer }));
}
