// What the build works out once, so that no command pays for it. It uses the program's own readers, so a fault
// in a shipped role fails the build.

import { packagePath, schemaPath } from '../base/package.ts';
import { readProfiles } from '../config/roles/profiles.ts';
import { readRoles } from '../config/roles/roles.ts';
import { defaultSettings, editorSchemas } from '../config/schema/editor-schemas.ts';
import { readCommands } from './table.ts';

/** By path in dist/. */
export async function builtFiles(): Promise<Record<string, string>> {
  const roles = readRoles(packagePath());
  return {
    'commands.json': JSON.stringify(await readCommands()),
    'defaults.json': JSON.stringify(defaultSettings()),
    'roles.json': JSON.stringify([...roles.values()]),
    'profiles.json': JSON.stringify([...readProfiles(packagePath(), roles)]),
    ...Object.fromEntries(Object.entries(editorSchemas()).map(([name, text]) => [schemaPath(name), text])),
  };
}
