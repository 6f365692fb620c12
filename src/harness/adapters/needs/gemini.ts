import { join } from 'node:path';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../request.ts';
import { geminiFolder, settingsFor } from '../gemini-settings.ts';
import { getsServers } from '../launching.ts';
import { googleCloud, vertex } from './clouds.ts';
import { hostsOf, inHome, isOn, together, within } from './parts.ts';
import { needsOfProvider } from './providers.ts';
import { scriptsIn } from './scripts.ts';
import { skillsAndServers } from './servers.ts';
import { settingsIn, tableAt, variablesOf, withOnly } from './settings.ts';

const SETTINGS = 'GEMINI.md policies extensions hooks mcp-server-enablement.json';
const STATE = 'google_accounts.json installation_id trustedFolders.json trusted_hooks.json extension_integrity.json';

export function geminiNeeds(request: RunRequest): HarnessNeeds {
  const folder = geminiFolder();
  const settings = settingsIn(join(folder, 'settings.json'));
  const dotenvs = [inHome('.env'), join(folder, '.env')];
  const env = { ...variablesOf(Object.assign({}, ...dotenvs.map(settingsIn))), ...process.env };
  const { selectedType } = tableAt(settings, 'security', 'auth');
  const isGoogleLogin = selectedType === 'oauth-personal' || isOn(env.GOOGLE_GENAI_USE_GCA);
  const needs = together(
    needsOfProvider('google', env),
    { secrets: ['GEMINI_*'], hosts: hostsOf(env.CODE_ASSIST_ENDPOINT) },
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
