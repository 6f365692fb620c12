import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { folderNamedBy, inHome } from '../../../base/files/paths.ts';
import { type Table, tableAt } from '../../../base/record.ts';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { getsServers } from '../launching.ts';
import { asText, together, urlHosts, within, withOnly } from '../needs/parts.ts';
import { providerWithKey } from '../needs/providers.ts';
import { skillsAndServers } from '../needs/servers.ts';
import { needsOfModels, providerIn } from '../pi/needs.ts';
import { copiesOfLogins } from './login.ts';

const SETTINGS = 'models.yml models.yaml models.json AGENTS.md SYSTEM.md APPEND_SYSTEM.md RULES.md rules secrets.yml';

const root = (): string => inHome(process.env.PI_CONFIG_DIR || '.omp');

export const ompFolder = (): string => process.env.PI_CODING_AGENT_DIR || join(root(), 'agent');

const movedData = (): string => join(folderNamedBy('XDG_DATA_HOME', '.local/share'), 'omp');

export const dataFolder = (): string => (existsSync(join(movedData(), 'agent.db')) ? movedData() : ompFolder());

const merged = (names: string): Table => Object.assign({}, ...within(ompFolder(), names).map(settingsIn));

export const ompSettings = (): Table => merged('config.yaml config.yml');

export function ompProvider({ slot }: RunRequest): HarnessNeeds {
  const models = merged('models.json models.yaml models.yml');
  const model = slot.model ?? asText(tableAt(ompSettings(), 'modelRoles').default);
  return together(needsOfModels(models, (model && providerIn(models, model)) || providerWithKey()), {
    secrets: ['OMP_AUTH_BROKER_*'],
    hosts: urlHosts(process.env.OMP_AUTH_BROKER_URL),
  });
}

export function ompNeeds(request: RunRequest): HarnessNeeds {
  const folder = ompFolder();
  const needs = together(ompProvider(request), skillsAndServers('omp', request));
  return together(needs, {
    // Its requests to Anthropic ignore the usual ones.
    proxyVariable: 'PI_PROXY',
    own: [root(), folder, movedData()],
    read: [
      ...within(folder, `${SETTINGS} ${getsServers(request) ? 'mcp.json .mcp.json' : ''}`),
      join(root(), 'natives'),
    ],
    copies: within(folder, 'config.yml config.yaml'),
    kept: copiesOfLogins(dataFolder(), request),
    edited: withOnly(needs.secrets, [inHome('.env'), join(root(), '.env'), join(folder, '.env')]),
  });
}
