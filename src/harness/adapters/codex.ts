import { existsSync, rmdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readIfThere } from '../../base/files.ts';
import type { Adapter, Translator } from '../adapter.ts';
import type { WorkerOutput } from '../builtin/protocol.ts';
import { failed, reported } from '../failures.ts';
import { resultInText } from '../result.ts';
import { withoutShell } from '../shell-line.ts';
import { flag, resultJsonSchema, todoOf, versionOf } from './common.ts';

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

type Item = { id: string; status?: string } & (
  | { type: 'agent_message' | 'reasoning'; text: string }
  | { type: 'command_execution'; command: string; aggregated_output: string; exit_code: number | null }
  | { type: 'file_change'; changes: { path: string }[] }
  | { type: 'mcp_tool_call'; tool: string }
  | { type: 'todo_list'; items: { text: string; completed: boolean }[] }
  | { type: 'error'; message: string }
);

type Event =
  | { type: 'item.started' | 'item.updated' | 'item.completed'; item: Item }
  | { type: 'turn.completed'; usage: { input_tokens: number; cached_input_tokens: number; output_tokens: number } }
  | { type: 'turn.failed'; error: { message: string } }
  | { type: 'error'; message: string };

interface Listing {
  models: { slug: string; visibility: string; supported_reasoning_levels: { effort: string }[] }[];
}

export const codex: Adapter = {
  install: 'npm install -g @openai/codex',
  translator,

  launch({ slot, writes, lane, cwd, fields }, dir) {
    const schema = join(dir, 'result-schema.json');
    const effort = slot.effort ? [`model_reasoning_effort=${JSON.stringify(slot.effort)}`] : [];
    const writing = ['workspace-write', ...(lane === cwd ? [] : ['--add-dir', lane])];
    return {
      argv: [
        ...['codex', 'exec', '--json', '--ephemeral', '--skip-git-repo-check', '--output-schema', schema],
        ...['--sandbox', ...(writes === 'nothing' ? ['read-only'] : writing)],
        ...flag('--model', slot.model),
        ...[...SETTINGS, ...effort].flatMap((setting) => ['-c', setting]),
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
    const settings = readIfThere(join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml')) ?? '';
    const hasOwnProvider = /^\s*(model_provider|openai_base_url)\s*=/m.test(settings);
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

function translator(): Translator {
  const started = new Set<string>();
  let finalMessage = '';

  function* fromItem(item: Item, done: boolean): Generator<WorkerOutput> {
    const { id } = item;
    const call = callOf(item);
    if (call && !started.has(id)) yield { type: 'tool', id, ...call };
    if (call && !done) started.add(id);
    if (call && done) {
      started.delete(id);
      finalMessage = '';
      const output = item.type === 'command_execution' ? item.aggregated_output : '';
      yield { type: 'tool-result', id, ok: item.status === 'completed', output };
    }
    if (item.type === 'todo_list') {
      yield {
        type: 'todos',
        todos: item.items.map(({ text, completed }) => todoOf(text, completed ? 'completed' : 'pending')),
      };
    }
    if (!done) return;
    if (item.type === 'error') yield { type: 'notice', text: item.message };
    if (item.type === 'reasoning') yield { type: 'thinking', text: item.text };
    if (item.type === 'agent_message') {
      finalMessage = item.text;
      yield { type: 'text', text: item.text };
    }
  }

  return {
    *stdout(line) {
      const event: Event = JSON.parse(line);
      if ('item' in event) yield* fromItem(event.item, event.type === 'item.completed');
      if (event.type === 'error')
        yield { type: event.message.startsWith('Reconnecting') ? 'retry' : 'notice', text: event.message };
      if (event.type === 'turn.failed') yield { type: 'outcome', outcome: reported(event.error) };
      if (event.type !== 'turn.completed') return;
      const { input_tokens, cached_input_tokens, output_tokens } = event.usage;
      yield {
        type: 'usage',
        usage: { inputTokens: input_tokens, cachedTokens: cached_input_tokens, outputTokens: output_tokens },
      };
      // The schema is sent to the API, but nothing holds the model to it.
      yield { type: 'outcome', outcome: resultInText(finalMessage) };
    },
    conclude({ exitCode, stderr }) {
      const tooLong = exitCode ? stderr.match(/^.*exceeds the maximum length.*$/m)?.[0] : undefined;
      return tooLong ? failed('context-overflow', tooLong) : undefined;
    },
  };
}

function callOf(item: Item) {
  if (item.type === 'command_execution') {
    return { kind: 'shell', name: 'shell', detail: withoutShell(item.command) } as const;
  }
  if (item.type === 'file_change')
    return { kind: 'edit', name: 'edit', detail: item.changes.map(({ path }) => path).join(', ') } as const;
  return item.type === 'mcp_tool_call' ? ({ kind: 'other', name: item.tool, detail: '' } as const) : undefined;
}
