import { isRecord } from '../../base/record.ts';
import { OPEN, PROVIDER, REGISTRIES } from '../access.ts';
import { parseHost } from '../hosts.ts';
import { either, flag, named, oneOrMany, scalar, section, setting, text } from './values.ts';

export const paths = oneOrMany(text('a path'));

export const variableNames = oneOrMany(
  scalar('the name of a variable, such as STRIPE_KEY or AWS_*', (typed) =>
    /^[A-Za-z_][\w*]*$/.test(typed) ? typed : undefined,
  ),
);

const hosts = oneOrMany(
  scalar(
    `a host such as example.com, *.example.com or localhost:5432, or one of ${OPEN}, ${REGISTRIES}, ${PROVIDER}`,
    // These would pass for the names of hosts.
    (typed) => (/^(true|false|yes|no|on|off|none|all|closed)$/i.test(typed) ? undefined : parseHost(typed)),
  ),
);

const access = {
  read: setting(paths, 'Files and folders that the [sandbox](sandbox.md#more-access) shows too.'),
  write: setting(paths, 'Files, folders and sockets that can be changed or used from it.'),
  env: setting(variableNames, 'Secret variables that workers and gates get, with a sandbox or without.'),
  network: setting(hosts, '`open`, or the only [hosts](sandbox.md#the-network) that can be reached.'),
  mcp: setting(oneOrMany(text("a role's name")), 'The read-only roles that get your MCP servers.'),
};

export const sandboxSchema = either(
  (input) => !isRecord(input),
  flag,
  section({
    ...access,
    projects: setting(named(section(access)), "By a project's path: the same five, for it alone."),
  }),
);
