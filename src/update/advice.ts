// What is out of date but is the Human's to decide.

import { existsSync } from 'node:fs';
import { packagePath } from '../base/package.ts';
import { MEMORY_FOLDER, type Project, statePath } from '../base/project.ts';
import { fileOfRole, readRoles, shippedRoles } from '../config/roles/roles.ts';
import { configPath } from '../config/settings-file.ts';
import { git } from '../lanes/git/git.ts';
import { NO_MONITOR } from '../lanes/git/tracked-links.ts';

export async function advice(project: Project, shipped = shippedRoles()): Promise<string[]> {
  const { memoryDir } = project;
  const roles = readRoles(memoryDir, shipped);
  const found = shipped.flatMap(({ name, version }) => {
    const own = roles.get(name)?.version ?? version;
    const theirs = packagePath('roles', `${name}.md`);
    return own < version
      ? `${fileOfRole(memoryDir, name)} is version ${own} and hides the shipped version ${version}. Take what you want from ${theirs} and set "version: ${version}", or delete yours.`
      : [];
  });
  if (!existsSync(configPath(memoryDir))) found.push('The project has no config.yaml. `pitwall init` proposes one.');
  if (await git(project.dir, [...NO_MONITOR, 'ls-files', '--', `${MEMORY_FOLDER}/STATE.yaml`]))
    found.push(
      `Git tracks ${statePath(project)}, so a switch or a stash would rewind what is in flight. Untrack it with \`git rm --cached\`.`,
    );
  return found;
}
