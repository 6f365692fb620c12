import { existsSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { orUndefined } from '../../../base/errors.ts';
import { tableAt } from '../../../base/record.ts';
import type { Adapter } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import type { RunRequest } from '../../runs/request.ts';
import { flag, getsServers, resultJsonSchema } from '../launching.ts';
import { takeBackAll } from '../needs/lent-login.ts';
import { keysOfItsOwn } from '../needs/parts.ts';
import { findServers } from '../needs/servers.ts';
import { codexTranslator } from './events.ts';
import { chosenSettings, codexLayers, codexNeeds, codexProvider } from './needs.ts';

const SETTINGS = [
  'approval_policy="never"',
  // Without it, tests cannot even listen on loopback.
  'sandbox_workspace_write.network_access=true',
  // A login shell loses the PATH that the gates run with.
  'allow_login_shell=false',
  'agents.enabled=false',
  'features.unbounded_connection_retries=false',
  'tools.update_plan.enabled=true',
  'model_reasoning_summary="auto"',
];
/** Its sandbox makes these as mount points, and leaves them when it is signalled. */
const LITTER = ['.agents', '.aws', '.codex'];

interface CodexListing {
  models: { slug: string; visibility: string; supported_reasoning_levels: { effort: string }[] }[];
}

export const codex: Adapter = {
  install: 'npm install -g @openai/codex',
  translator: codexTranslator,
  needs: codexNeeds,

  launch(request, dir) {
    const { slot, fields } = request;
    const schema = join(dir, 'result-schema.json');
    const effort = slot.effort ? [`model_reasoning_effort=${JSON.stringify(slot.effort)}`] : [];
    const keyless = keysOfItsOwn(codexProvider(), request).map((name) => `shell_environment_policy.set.${name}=""`);
    const settings = [...SETTINGS, ...effort, ...keyless, ...trustInLane(request), ...withoutServers(request)];
    return {
      argv: [
        ...['codex', 'exec', '--json', '--ephemeral', '--skip-git-repo-check', '--output-schema', schema],
        ...['--sandbox', ...sandboxFlags(request)],
        ...flag('--model', slot.model),
        ...settings.flatMap((setting) => ['-c', setting]),
        '-',
      ],
      files: { [schema]: resultJsonSchema(fields, { strict: true }) },
    };
  },

  tidy({ lane, cwd }) {
    takeBackAll(codexProvider());
    // One that is the project's own is not empty, and stays.
    for (const name of LITTER) for (const top of [lane, cwd]) orUndefined(() => rmdirSync(join(top, name)));
  },

  async inspect(_slot, _config, probe) {
    const [version, login] = await Promise.all([askVersion('codex', probe), probe(['codex', 'login', 'status'])]);
    const { model_provider, openai_base_url } = chosenSettings();
    const hasOwnProvider = model_provider || openai_base_url;
    if (!login.stderr.includes('Not logged in') || hasOwnProvider || process.env.CODEX_API_KEY) return { version };
    const trouble = { text: 'Codex is not logged in.', fix: 'Run "codex login".' };
    // Settings for the whole system may name a provider too.
    return existsSync('/etc/codex') ? { version, doubt: trouble } : { version, problem: trouble };
  },

  async models(_harness, _config, probe) {
    const { models }: CodexListing = JSON.parse((await probe(['codex', 'debug', 'models'])).stdout);
    return models
      .filter(({ visibility }) => visibility === 'list')
      .map((model) => ({ id: model.slug, efforts: model.supported_reasoning_levels.map(({ effort }) => effort) }));
  },
};

/** Its own would refuse `npm install` and `git add`, and cannot be nested everywhere. */
function sandboxFlags({ sandbox, writes, lane, cwd }: RunRequest): string[] {
  if (sandbox) return ['danger-full-access'];
  return writes === 'nothing' ? ['read-only'] : ['workspace-write', ...(lane === cwd ? [] : ['--add-dir', lane])];
}

/** Each entry must be whole, since Codex may not load the file that the server comes from. */
function withoutServers(request: RunRequest): string[] {
  if (getsServers(request)) return [];
  const servers = findServers('codex', request, [tableAt(codexLayers()[0], 'mcp_servers')]);
  const off = Object.entries(servers).map(
    ([name, server]) =>
      `${JSON.stringify(name)}={enabled=false,${tableAt(server).url ? 'url="http://off.invalid"' : 'command="false"'}}`,
  );
  return ['features.apps=false', 'features.plugins=false', `mcp_servers={${off.join(',')}}`];
}

/** A lane is another repository to it. This has it trusted as far as the checkout is. */
function trustInLane({ environment, lane }: RunRequest): string[] {
  const trust = environment && tableAt(codexLayers().at(-1), 'projects', environment.checkout).trust_level;
  return typeof trust === 'string' ? [`projects={${JSON.stringify(lane)}={trust_level=${JSON.stringify(trust)}}}`] : [];
}
