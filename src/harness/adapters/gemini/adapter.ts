import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { settingsIn } from '../../../base/files/data-files.ts';
import { tableAt } from '../../../base/record.ts';
import type { Adapter } from '../../adapter.ts';
import { askVersion } from '../../probe.ts';
import { flag, getsServers, getsShell, withoutMentions } from '../launching.ts';
import { geminiTranslator } from './events.ts';
import { geminiNeeds } from './needs.ts';
import { geminiFolder, linkedHome, THINKING_BUDGETS } from './settings.ts';

// Its plan mode is not read-only: the model can leave it.
const NEVER = ['invoke_agent', 'enter_plan_mode', 'save_memory'];
const EDITING = ['replace', 'write_file'];
// Where it would ask, it leaves a tool out. The user's own rules rank higher.
const ALLOW_SERVERS = '[[rule]]\ntoolName = "*"\nmcpName = "*"\ndecision = "allow"\npriority = 0\n';
const ENV = { GEMINI_CLI_NO_RELAUNCH: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
const EFFORTS = Object.keys(THINKING_BUDGETS);
const AUTH_VARIABLES = [
  'GEMINI_API_KEY',
  'GOOGLE_GENAI_USE_VERTEXAI',
  'GOOGLE_GENAI_USE_GCA',
  'GEMINI_CLI_USE_COMPUTE_ADC',
];

export const gemini: Adapter = {
  install: 'npm install -g @google/gemini-cli',
  encode: withoutMentions,
  translator: geminiTranslator,
  needs: geminiNeeds,

  launch(request, dir) {
    const { slot, writes, lane, sandbox, mcp } = request;
    const policy = join(dir, 'policy.toml');
    const denied = [
      ...NEVER,
      ...(writes === 'nothing' ? EDITING : []),
      ...(getsShell(request) ? [] : ['run_shell_command']),
    ];
    const home = slot.effort && !sandbox ? linkedHome(request, dir) : undefined;
    return {
      argv: [
        ...['gemini', '--output-format', 'stream-json', '--approval-mode', getsShell(request) ? 'yolo' : 'default'],
        // An empty list would allow all.
        ...(getsServers(request) ? [] : ['--allowed-mcp-server-names', 'none-for-this-role']),
        ...flag('--model', slot.model),
        // Naming a policy would otherwise drop the user's own.
        ...['--policy', policy, '--policy', join(geminiFolder(), 'policies')],
        ...['--include-directories', lane, '--include-directories', dir],
      ],
      env: { ...ENV, ...home?.env, ...(sandbox && { GEMINI_SANDBOX: 'false' }) },
      files: {
        [policy]: `[[rule]]\ntoolName = ${JSON.stringify(denied)}\ndecision = "deny"\npriority = 900\n${mcp ? ALLOW_SERVERS : ''}`,
        ...home?.files,
      },
    };
  },

  tidy: (_, dir) => rmSync(join(dir, 'home'), { recursive: true, force: true }),

  async inspect(_slot, _config, probe) {
    const version = await askVersion('gemini', probe);
    const { selectedType } = tableAt(settingsIn(join(geminiFolder(), 'settings.json')), 'security', 'auth');
    if (selectedType || AUTH_VARIABLES.some((name) => process.env[name])) return { version };
    // Not a problem for certain: it also reads .env files and system settings.
    return {
      version,
      doubt: { text: 'Gemini CLI has no login set up.', fix: 'Run "gemini" once and sign in, or set GEMINI_API_KEY.' },
    };
  },

  async models(_harness, _config, probe) {
    const { stdout } = await probe(['gemini', '--list-models', '-o', 'json'], { env: ENV });
    const models: { id: string }[] = JSON.parse(stdout);
    const ids = new Set([...models.map(({ id }) => id), 'pro', 'flash', 'flash-lite']);
    return [...ids].map((id) => ({ id, efforts: EFFORTS }));
  },
};
