import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { suggest } from '../../base/nearest.ts';
import { packagePath, readBuilt } from '../../base/package.ts';
import { errorAt, parseYaml, type YamlFile, type YamlPath } from '../../base/yaml/read.ts';
import { AUTO, DEFAULT_PROFILE } from '../defaults.ts';
import { lowerCased, mapping, named, oneOrMany, setting, yesOrNo } from '../schema/values.ts';
import { readBy, readSettingsText, refuseMisnamed } from '../settings-file.ts';
import type { Role, Stage } from '../types.ts';
import { noSuchRole, rolesFolder } from './roles.ts';
import { canBeStage, leavesWork, mayRunTogether } from './traits.ts';

const roleName = lowerCased("a role's name");

const stageSchema = mapping({
  role: roleName,
  repairs: setting(yesOrNo, 'Gets red gates and conflicts. By default it is the first builder.').default(false),
  revise: setting(roleName, 'Sends a request for changes to this role, its own or an earlier one.'),
  block: setting(roleName, 'Sends a block there. Without it, a block goes to you.'),
  red: setting(yesOrNo, 'Writes tests that must be seen to fail, and are then protected.'),
  fresh: setting(yesOrNo, 'Starts from a clean lane when the step comes back to it.'),
  beside: setting(
    yesOrNo,
    'Runs side by side with the stage before it: judges of which at most one writes, or writers of different kinds of file.',
  ),
  advisory: setting(yesOrNo, 'Has its findings recorded, and sends nothing back.'),
  with: setting(oneOrMany(roleName), "Has these roles' contracts added to its own."),
  note: setting(yesOrNo, 'Must leave a note for the next role.'),
});

export const profilesSchema = named(oneOrMany(stageSchema));

/** The package's, then the project's, which wins. */
export const profileFiles = (memoryDir: string): string[] =>
  [packagePath(), memoryDir].map((parent) => join(rolesFolder(parent), 'profiles.yaml'));

/** The build has read the shipped ones, which hold as they are unless the project has roles of its own. */
export const loadProfiles = (memoryDir: string, roles: Map<string, Role>): Map<string, Stage[]> =>
  existsSync(rolesFolder(memoryDir))
    ? readProfiles(memoryDir, roles)
    : new Map(readBuilt<[string, Stage[]][]>('profiles.json'));

export function readProfiles(memoryDir: string, roles: Map<string, Role>): Map<string, Stage[]> {
  const written = new Map<string, () => Stage[]>();
  for (const file of profileFiles(memoryDir)) {
    refuseMisnamed(file);
    const yaml = parseYaml(readSettingsText(file), file, 'text');
    for (const [name, stages] of Object.entries(readBy(profilesSchema, yaml))) {
      if (name.toLowerCase() === AUTO)
        throw errorAt(yaml, [name], `${AUTO} is made for each step from the role graph. Choose another name.`);
      written.set(name.toLowerCase(), () => checked(stages, { yaml, name, roles }));
    }
  }
  // A profile that the project replaces need not fit the project's roles.
  const profiles = new Map([...written].map(([name, check]) => [name, check()]));
  // These stand in until a step has been through triage.
  return profiles.set(AUTO, profiles.get(DEFAULT_PROFILE) ?? []);
}

/** The stages that run side by side with a role's, its own among them. */
export function stageGroup(stages: Stage[], role: string): Stage[] {
  const at = stages.findIndex((stage) => stage.role === role);
  const first = stages.findLastIndex(({ beside }, index) => index <= at && !beside);
  const next = stages.findIndex(({ beside }, index) => index > at && !beside);
  return at === -1 ? [] : stages.slice(Math.max(0, first), next === -1 ? undefined : next);
}

/** Whether some stage can send the work back. */
export const isReviewed = (stages: Stage[], roles: Map<string, Role>): boolean =>
  stages.some(({ role, advisory }) => roles.get(role)?.judges && !advisory);

function checked(stages: Stage[], { yaml, name, roles }: { yaml: YamlFile; name: string; roles: Map<string, Role> }) {
  const fail = (path: YamlPath, cause: string) => errorAt(yaml, [name, ...path], cause);
  const earlier: string[] = [];
  for (const [index, stage] of stages.entries()) {
    const role = roles.get(stage.role);
    if (!role) throw fail([index], noSuchRole(stage.role, roles));
    if (earlier.includes(stage.role)) throw fail([index], `${stage.role} is in ${name} twice. Keep one stage.`);
    if (!canBeStage(role)) throw fail([index], `${stage.role} gives no verdict, so it cannot be a stage. Remove it.`);
    earlier.push(stage.role);
    for (const verdict of ['revise', 'block'] as const) {
      const target = stage[verdict];
      if (target === undefined || earlier.includes(target)) continue;
      throw fail([index, verdict], `${verdict} must name this stage or one before it. ${suggest(target, earlier)}`);
    }
    if (stage.repairs && !leavesWork(role)) {
      throw fail([index, 'repairs'], `${stage.role} writes nothing, so it cannot repair. Remove "repairs".`);
    }
    if (stage.advisory && (!role.judges || leavesWork(role)))
      throw fail([index, 'advisory'], `${stage.role} must judge and write nothing to be advisory.`);
    const unknown = stage.with?.find((other) => !roles.has(other));
    if (unknown) throw fail([index, 'with'], noSuchRole(unknown, roles));
    const group = stageGroup(stages, stage.role);
    const together = mayRunTogether(group.flatMap((each) => roles.get(each.role) ?? []));
    if (stage.beside && (index === 0 || !together || group.some(({ red }) => red))) {
      const cause = `${stage.role} cannot run beside the stage before it. Judges can while at most one writes, and writers can while they write different kinds of file and none is "red".`;
      throw fail([index, 'beside'], cause);
    }
    if (stage.red && (role.writes !== 'tests' || role.judges))
      throw fail([index, 'red'], `${stage.role} must have "writes: tests" and "judges: false" to write tests first.`);
  }
  const writer = stages.find(({ role }) => roles.get(role)?.writes === 'targets');
  if (!writer) throw fail([], `No stage of ${name} can do the work. Add a role that has "writes: targets".`);
  if (name.toLowerCase() === DEFAULT_PROFILE && !isReviewed(stages, roles)) {
    throw fail([], `${name} is what a step becomes when it needs review, so it must have a role that judges. Add one.`);
  }
  const repairer = stages.find(({ repairs }) => repairs) ?? writer;
  return stages.map((stage) => ({ ...stage, repairs: stage === repairer }));
}
