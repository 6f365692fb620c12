import { existsSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Adapter } from '../adapter.ts';
import { versionOf } from '../probe.ts';
import { codexSettings, forCodex } from './checkout-settings.ts';
import { codexTranslator } from './codex-events.ts';
import { flag, resultJsonSchema } from './launching.ts';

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

interface Listing {
  models: { slug: string; visibility: string; supported_reasoning_levels: { effort: string }[] }[];
}

export const codex: Adapter = {
  install: 'npm install -g @openai/codex',
  translator: codexTranslator,

  launch(request, dir) {
    const { slot, writes, lane, cwd, fields } = request;
    const schema = join(dir, 'result-schema.json');
    const effort = slot.effort ? [`model_reasoning_effort=${JSON.stringify(slot.effort)}`] : [];
    const writing = ['workspace-write', ...(lane === cwd ? [] : ['--add-dir', lane])];
    return {
      argv: [
        ...['codex', 'exec', '--json', '--ephemeral', '--skip-git-repo-check', '--output-schema', schema],
        ...['--sandbox', ...(writes === 'nothing' ? ['read-only'] : writing)],
        ...flag('--model', slot.model),
        ...[...SETTINGS, ...effort, ...forCodex(request)].flatMap((setting) => ['-c', setting]),
        '-',
      ],
      files: { [schema]: resultJsonSchema(fields, { strict: true }) },
    };
  },

  tidy({ lane, cwd }) {
    for (const path of LITTER.flatMap((name) => [join(lane, name), join(cwd, name)])) {
      try {
        rmdirSync(path);
      } catch {
        // It is not there, or is the project's own and not empty.
      }
    }
  },

  async inspect(_slot, _config, probe) {
    const [version, login] = await Promise.all([versionOf('codex', probe), probe(['codex', 'login', 'status'])]);
    const hasOwnProvider = /^\s*(model_provider|openai_base_url)\s*=/m.test(codexSettings());
    if (!login.stderr.includes('Not logged in') || hasOwnProvider || process.env.CODEX_API_KEY) return { version };
    const trouble = { text: 'Codex is not logged in.', fix: 'Run "codex login".' };
    // Settings for the whole system may name a provider too.
    return existsSync('/etc/codex') ? { version, doubt: trouble } : { version, problem: trouble };
  },

  async models(_harness, _config, probe) {
    const { models }: Listing = JSON.parse((await probe(['codex', 'debug', 'models'])).stdout);
    return models
      .filter(({ visibility }) => visibility === 'list')
      .map((model) => ({ id: model.slug, efforts: model.supported_reasoning_levels.map(({ effort }) => effort) }));
  },
};
