import { UsageError } from '../../base/errors.ts';
import { explain, roleFacts, traceJob } from '../../commands/looking.ts';
import { drawGraph } from '../../commands/pages/role-graph.ts';
import { rolePage, rolesPage } from '../../commands/pages/roles.ts';
import { tracePage } from '../../commands/pages/trace.ts';
import { whyPage } from '../../commands/pages/why.ts';
import { loadRoles } from '../../config/roles/roles.ts';
import type { Role } from '../../config/types.ts';
import { findRole } from '../../policy/lookup.ts';
import { readFiles } from '../../project/files.ts';
import { openProject } from '../../project/open.ts';
import { defineCommand } from '../command.ts';
import { json } from '../json.ts';

export const whyCommand = defineCommand({
  usage: '[id]',
  summary: 'Say why the plan, or one step, stands where it does',
  details: 'For a step, it adds the attempts and the evidence.',
  examples: ['why', 'why S3'],
  async run({ args: [step], io }) {
    const project = await openProject(io.cwd);
    const explanation = await explain(project, { step });
    io.out(whyPage(project, readFiles(project).config, explanation));
  },
});

export const traceCommand = defineCommand({
  usage: '<id>',
  summary: "Show a job's events, what it made, and which run made each thing",
  flags: { '--json': 'print JSON' },
  examples: ['trace S3'],
  page: 'reports.md#a-jobs-trace',
  async run({ args: [id], flags, io }) {
    const trace = traceJob(await openProject(io.cwd), { id });
    io.out(flags.json ? json(trace, 2) : tracePage(trace));
  },
});

export const rolesCommand = defineCommand({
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
