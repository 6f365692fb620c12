import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDirectory } from '../../base/files/paths.ts';
import { suggest } from '../../base/nearest.ts';
import { packagePath, readBuilt } from '../../base/package.ts';
import { errorAt } from '../../base/yaml/read.ts';
import type { Role } from '../types.ts';
import { graphFault } from './relations.ts';
import { readRole, roleNamedBy } from './role-file.ts';

export const rolesFolder = (parent: string): string => join(parent, 'roles');

export function roleFiles(folder: string): string[] {
  if (!isDirectory(folder)) return [];
  const names = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name) && !/^readme\.md$/i.test(name));
  return names.sort().map((name) => join(folder, name));
}

/** The build reads the shipped roles' files, so that no command pays for their YAML. */
export const shippedRoles = (): Role[] => readBuilt('roles.json');

export const loadRoles = (memoryDir: string): Map<string, Role> => readRoles(memoryDir, shippedRoles());

/** The roles in `roles/` of a project's memory or of the package, on top of those that they add to or replace. */
export function readRoles(parent: string, earlier: Role[] = []): Map<string, Role> {
  const roles = new Map(earlier.map((role) => [role.name, role]));
  const files = roleFiles(rolesFolder(parent));
  for (const file of files) roles.set(roleNamedBy(file), readRole(file, roles).role);
  const fault = files.length > 0 && graphFault(roles, (name) => files.some((file) => roleNamedBy(file) === name));
  if (fault) throw errorAt(readRole(fileOfRole(parent, fault.role), roles).yaml, fault.path, fault.cause);
  return roles;
}

export const fileOfRole = (memoryDir: string, name: string): string =>
  roleFiles(rolesFolder(memoryDir)).findLast((file) => roleNamedBy(file) === name) ??
  packagePath('roles', `${name}.md`);

export const suggestRole = (name: string, known: string[]): string =>
  suggest(name, known, '`pitwall roles` lists them.');

export const noSuchRole = (name: string, roles: Map<string, Role>): string =>
  `There is no role "${name}". ${suggestRole(name, [...roles.keys()])}`;
