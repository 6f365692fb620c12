import type { Adapter } from '../adapter.ts';
import { versionOf } from '../probe.ts';
import { forClaude } from './checkout-settings.ts';
import { claudeTranslator } from './claude-events.ts';
import { flag, MAX_RETRIES, notACommand, resultJsonSchema } from './launching.ts';

const HEADLESS =
  'claude -p --input-format stream-json --output-format stream-json --verbose --no-session-persistence'.split(' ');
// Naming the tools leaves out sub-agents. `dontAsk` lets through the shell commands that only read.
const READING = '--permission-mode dontAsk --strict-mcp-config --tools Read,Grep,Glob,Bash,TaskCreate,TaskUpdate'.split(
  ' ',
);
// Skipping permissions altogether is refused for root, and would override the user's own deny rules.
const WRITING = '--permission-mode acceptEdits --tools Read,Grep,Glob,Bash,TaskCreate,TaskUpdate,Edit,Write'.split(' ');

interface Listing {
  response: { response: { models: { value: string; resolvedModel?: string; supportedEffortLevels?: string[] }[] } };
}

export const claude: Adapter = {
  install: 'npm install -g @anthropic-ai/claude-code',
  steerable: true,
  translator: claudeTranslator,

  launch(request, dir) {
    const { slot, writes, lane, fields } = request;
    const own = forClaude(request);
    return {
      files: own.files,
      argv: [
        ...HEADLESS,
        ...['--include-partial-messages', '--replay-user-messages', '--json-schema', resultJsonSchema(fields)],
        ...flag('--model', slot.model),
        ...flag('--effort', slot.effort),
        ...(writes === 'nothing' ? READING : WRITING),
        ...['--allowedTools', writes === 'nothing' ? 'Read' : 'Read,Bash'],
        ...own.argv,
        ...['--add-dir', lane, dir],
      ],
      env: {
        CLAUDE_CODE_MAX_RETRIES: String(MAX_RETRIES),
        // Its stdin never closes, so it must leave by itself once it is idle.
        CLAUDE_CODE_EXIT_AFTER_STOP_DELAY: '1',
        CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
        // Lanes are reused, and one worker must not leave memories for the next.
        CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
        // Inherited when Pitwall is started from inside Claude Code. The effort variable would beat the flag.
        CLAUDE_CODE_SESSION_ID: undefined,
        CLAUDE_CODE_MESSAGING_SOCKET: undefined,
        CLAUDE_CODE_MESSAGING_TOKEN: undefined,
        ...(slot.effort && { CLAUDE_CODE_EFFORT_LEVEL: undefined }),
      },
    };
  },

  // `client_composed` delivers the text as written, with no @file inlined.
  encode: (text) =>
    `${JSON.stringify({ type: 'user', client_composed: true, message: { role: 'user', content: notACommand(text) } })}\n`,

  async inspect(_slot, _config, probe) {
    const [version, auth] = await Promise.all([versionOf('claude', probe), probe(['claude', 'auth', 'status'])]);
    const problem = {
      text: 'Claude Code is not logged in.',
      fix: 'Run "claude auth login", or set ANTHROPIC_API_KEY.',
    };
    return { version, problem: /"loggedIn": ?false/.test(auth.stdout) ? problem : undefined };
  },

  async models(_harness, _config, probe) {
    const { stdout } = await probe([...HEADLESS, '--strict-mcp-config', '--settings', '{"disableAllHooks":true}'], {
      input: `${JSON.stringify({ type: 'control_request', request_id: '1', request: { subtype: 'initialize' } })}\n`,
      env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    });
    const listing: Listing = JSON.parse(stdout.split('\n').find((line) => line.includes('"control_response"')) ?? '');
    const { models } = listing.response.response;
    const efforts = new Map(
      (['value', 'resolvedModel'] as const).flatMap((name) =>
        models.map((model) => [model[name] ?? model.value, model.supportedEffortLevels ?? []]),
      ),
    );
    return [...efforts].map(([id, efforts]) => ({ id, efforts }));
  },
};
