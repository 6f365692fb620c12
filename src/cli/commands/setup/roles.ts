import { UsageError } from '../../../base/errors.ts';
import { roleFacts } from '../../../commands/looking.ts';
import { drawGraph } from '../../../commands/pages/role-graph.ts';
import { rolePage, rolesPage } from '../../../commands/pages/roles.ts';
import { loadRoles } from '../../../config/roles.ts';
import type { Role } from '../../../config/types.ts';
import { openProject } from '../../../engine/project.ts';
import { findRole } from '../../../policy/lookup.ts';
import { defineCommand } from '../../command.ts';
import { json } from '../../json.ts';

export const command = defineCommand({
  usage: '[role]',
  summary: 'List the roles, or explain one',
  flags: { '--graph': 'draw their relations', '--json': 'print JSON' },
  examples: ['roles', 'roles security', 'roles --graph'],
  page: 'roles.md',
  async run({ args: [typed], flags, io }) {
    if (flags.graph && flags.json) throw new UsageError('--json has every relation already. Leave out --graph.');
    const project = await openProject(io.cwd);
    // No other file is read, since an error about a role's name in one of them sends the Human here.
    const roles = loadRoles(project.memoryDir);
    const chosen = typed === undefined ? undefined : roles.get(findRole({ config: { roles } }, typed));
    const facts = (role: Role) => roleFacts(project, roles, role);

    if (flags.json) io.out(json(chosen ? facts(chosen) : { roles: [...roles.values()].map(facts) }, 2));
    else if (flags.graph) io.out(drawGraph(roles, chosen?.name));
    else io.out(chosen ? rolePage(facts(chosen)) : rolesPage(roles));
  },
});
