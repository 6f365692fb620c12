// A harness of the user's own. Its `env` and `write` are added to this.
import { basename } from 'node:path';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../request.ts';
import { claudeNeeds } from './claude.ts';
import { codexNeeds } from './codex.ts';
import { geminiNeeds } from './gemini.ts';
import { takeBackAll } from './lent-login.ts';
import { dataFolder, ompNeeds } from './omp.ts';
import { takeBackTokens } from './omp-login.ts';
import { opencodeNeeds } from './opencode.ts';
import { hostsOf, together } from './parts.ts';
import { piNeeds } from './pi.ts';
import { needsOfProvider, providerOf } from './providers.ts';

const KNOWN = new Map(
  Object.entries({
    claude: claudeNeeds,
    codex: codexNeeds,
    gemini: geminiNeeds,
    omp: ompNeeds,
    opencode: opencodeNeeds,
    pi: piNeeds,
  }),
);

/** One of the named CLIs, or its ACP adapter such as `codex-acp`, needs what that CLI does. */
export function ownNeeds([program = '']: string[], request: RunRequest): HarnessNeeds {
  const provider = providerOf(request.slot.model);
  const defined = request.providers[provider ?? ''];
  return together(
    KNOWN.get(basename(program).replace(/-(\w+-)?acp$/, ''))?.(request) ?? needsOfProvider(provider),
    defined && { secrets: defined.apiKeyEnv ? [defined.apiKeyEnv] : [], hosts: hostsOf(defined.baseUrl) },
  );
}

export function takeBackOwn(argv: string[], request: RunRequest): Promise<void> {
  takeBackAll(ownNeeds(argv, request));
  return takeBackTokens(dataFolder(), request);
}
