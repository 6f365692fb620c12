import { join } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { inHome } from '../../../base/files/paths.ts';
import { tableAt } from '../../../base/record.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { getsServers } from '../launching.ts';
import { googleCloud, vertex } from '../needs/clouds.ts';
import { asVariables, isOn, together, urlHosts, within, withOnly } from '../needs/parts.ts';
import { needsOfProvider } from '../needs/providers.ts';
import { scriptsIn } from '../needs/scripts.ts';
import { skillsAndServers } from '../needs/servers.ts';
import { geminiFolder, settingsFor } from './settings.ts';

const SETTINGS = 'GEMINI.md policies extensions hooks mcp-server-enablement.json';
const STATE = 'google_accounts.json installation_id trustedFolders.json trusted_hooks.json extension_integrity.json';

export function geminiNeeds(request: RunRequest): HarnessNeeds {
  const folder = geminiFolder();
  const settings = settingsIn(join(folder, 'settings.json'));
  const dotenvs = [inHome('.env'), join(folder, '.env')];
  const env = { ...asVariables(Object.assign({}, ...dotenvs.map(settingsIn))), ...process.env };
  const { selectedType } = tableAt(settings, 'security', 'auth');
  const isGoogleLogin = selectedType === 'oauth-personal' || isOn(env.GOOGLE_GENAI_USE_GCA);
  const needs = together(
    needsOfProvider('google', env),
    { secrets: ['GEMINI_*'], hosts: urlHosts(env.CODE_ASSIST_ENDPOINT) },
    (selectedType === 'vertex-ai' || isOn(env.GOOGLE_GENAI_USE_VERTEXAI)) && vertex(env),
    isGoogleLogin && needsOfProvider('google-gemini-cli', env),
    isGoogleLogin && env.GOOGLE_APPLICATION_CREDENTIALS !== undefined && googleCloud(env),
    skillsAndServers('gemini', request),
  );
  const logins = `oauth_creds.json gemini-credentials.json ${getsServers(request) ? 'mcp-oauth-tokens.json' : ''}`;
  return together(needs, {
    own: [folder],
    read: [...within(folder, SETTINGS), ...scriptsIn(settings.hooks)],
    copies: within(folder, STATE),
    write: within(folder, logins),
    edited: { ...withOnly(needs.secrets, dotenvs), [join(folder, 'settings.json')]: settingsFor(request) },
  });
}
