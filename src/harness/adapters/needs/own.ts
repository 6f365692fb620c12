// A harness of the user's own. Its `env` and `write` are added to this.
import { basename } from 'node:path';
import type { HarnessNeeds } from '../../adapter.ts';
import type { RunRequest } from '../../runs/request.ts';
import { claudeNeeds } from '../claude/needs.ts';
import { codexNeeds } from '../codex/needs.ts';
import { geminiNeeds } from '../gemini/needs.ts';
import { takeBackTokens } from '../omp/login.ts';
import { dataFolder, ompNeeds } from '../omp/needs.ts';
import { opencodeNeeds } from '../opencode/needs.ts';
import { piNeeds } from '../pi/needs.ts';
import { takeBackAll } from './lent-login.ts';
import { together, urlHosts } from './parts.ts';
import { likelyProvider, needsOfProvider } from './providers.ts';

const KNOWN = new Map([
  ['claude', claudeNeeds],
  ['codex', codexNeeds],
  ['gemini', geminiNeeds],
  ['omp', ompNeeds],
  ['opencode', opencodeNeeds],
  ['pi', piNeeds],
]);

/** One of the named CLIs, or its ACP adapter such as `codex-acp`, needs what that CLI does. */
export function ownNeeds([program = '']: string[], request: RunRequest): HarnessNeeds {
  const provider = likelyProvider(request.slot.model);
  const defined = provider ? request.providers[provider] : undefined;
  return together(
    KNOWN.get(basename(program).replace(/-(\w+-)?acp$/, ''))?.(request) ?? needsOfProvider(provider),
    defined && { secrets: defined.apiKeyEnv ? [defined.apiKeyEnv] : [], hosts: urlHosts(defined.baseUrl) },
  );
}

export function takeBackOwn(argv: string[], request: RunRequest): Promise<void> {
  takeBackAll(ownNeeds(argv, request));
  return takeBackTokens(dataFolder(), request);
}
