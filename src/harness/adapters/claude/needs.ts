import { join } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { folderNamedBy, inHome } from '../../../base/files/paths.ts';
import { stringsIn, tableAt } from '../../../base/record.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { getsServers } from '../launching.ts';
import { bedrock, vertex } from '../needs/clouds.ts';
import { asVariables, isOn, together, urlHosts, variablesIn, within } from '../needs/parts.ts';
import { scriptsIn } from '../needs/scripts.ts';
import { skillsAndServers } from '../needs/servers.ts';
import { claudeStateFile } from '../places.ts';

const SETTINGS = 'settings.json remote-settings.json CLAUDE.md rules hooks output-styles plugins';
const CLOUDS = ['BEDROCK', 'MANTLE', 'VERTEX', 'FOUNDRY'];

const ownFolder = (): string => folderNamedBy('CLAUDE_CONFIG_DIR', '.claude');

export function claudeProvider(): HarnessNeeds {
  const settings = settingsIn(join(ownFolder(), 'settings.json'));
  const env = { ...process.env, ...asVariables(tableAt(settings, 'env')) };
  const uses = (cloud: string) => isOn(env[`CLAUDE_CODE_USE_${cloud}`]);
  const addresses = Object.entries(env).filter(([name]) => /^ANTHROPIC_\w*BASE_URL$/.test(name));
  return together(
    {
      secrets: ['ANTHROPIC_*', 'CLAUDE_CODE_OAUTH_*', 'CLAUDE_CODE_CLIENT_*', ...variablesIn(settings.apiKeyHelper)],
      hosts: urlHosts(...addresses.map(([, url]) => url)),
      read: [
        ...scriptsIn([settings.apiKeyHelper, settings.awsCredentialExport, settings.hooks]),
        ...stringsIn([env.CLAUDE_CODE_CLIENT_CERT, env.CLAUDE_CODE_CLIENT_KEY, env.NODE_EXTRA_CA_CERTS]),
      ],
    },
    (uses('BEDROCK') || uses('MANTLE') || uses('ANTHROPIC_AWS')) && bedrock(env),
    !CLOUDS.some(uses) && { hosts: ['api.anthropic.com', 'platform.claude.com'] },
    uses('VERTEX') && vertex(env),
    uses('FOUNDRY') && { secrets: ['AZURE_*'], hosts: ['*.services.ai.azure.com', 'login.microsoftonline.com'] },
  );
}

export function claudeNeeds(request: RunRequest): HarnessNeeds {
  const folder = ownFolder();
  // It writes this file at every start. The user's other projects are filed in it, and servers may hold keys.
  const { projects: _, githubRepoPaths: __, mcpServers, ...state } = settingsIn(claudeStateFile());
  return together(claudeProvider(), skillsAndServers('claude', request), {
    own: [folder],
    read: [...within(folder, SETTINGS), ...scriptsIn(process.env.CLAUDE_ENV_FILE)],
    write: [join(folder, '.credentials.json'), ...(process.platform === 'darwin' ? [inHome('Library/Keychains')] : [])],
    edited: { [claudeStateFile()]: JSON.stringify({ ...state, ...(getsServers(request) && { mcpServers }) }) },
  });
}
