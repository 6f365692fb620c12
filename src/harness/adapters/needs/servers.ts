// The user's MCP servers, which run beside the harness and within its bounds.
import { isAbsolute, join, resolve } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { foldersDownTo } from '../../../base/files/paths.ts';
import { stringsIn, type Table, tableAt } from '../../../base/record.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { getsServers } from '../launching.ts';
import { harnessPaths, isTurnedOff } from '../places.ts';
import { together, urlHosts, variablesIn } from './parts.ts';
import { scriptsIn } from './scripts.ts';

/** The user's skills and, for a role that gets them, what their servers need. */
export function skillsAndServers(harness: string, request: RunRequest): HarnessNeeds {
  const { skills = [], servers = [] } = harnessPaths(harness, request.environment?.checkout ?? request.lane) ?? {};
  const isTheUsers = ({ path, unused }: { path: string; unused?: string }) => isAbsolute(path) && !unused;
  const files = getsServers(request) ? servers.filter(isTheUsers) : [];
  return together(
    { read: skills.filter(isTheUsers).map(({ path }) => path) },
    ...files.flatMap(({ path, keys }) => Object.values(tableAt(settingsIn(path), ...keys)).map(needsOfServer)),
  );
}

function needsOfServer(entry: unknown): HarnessNeeds {
  const server = tableAt(entry);
  if (isTurnedOff(server)) return {};
  // Codex names variables bare.
  const bare = stringsIn([server.env_vars, server.bearer_token_env_var, server.env_http_headers]);
  return {
    secrets: [...variablesIn(server), ...bare],
    hosts: urlHosts(server.url, server.httpUrl),
    read: scriptsIn([server.command, server.args]),
  };
}

/** Every server that the harness may find, the project's included, for one that must be told each name to leave out. */
export function findServers(harness: string, { lane, cwd }: RunRequest, more: Table[] = []): Table {
  const folders = foldersDownTo(lane, cwd).reverse();
  const tables = (harnessPaths(harness, lane)?.servers ?? []).flatMap(({ path, keys }) =>
    (isAbsolute(path) ? [resolve(path)] : folders.map((folder) => join(folder, path))).map((file) =>
      tableAt(settingsIn(file), ...keys),
    ),
  );
  return Object.assign({}, ...tables, ...more);
}
