import type { Outcome } from '../../base/contract.ts';
import { UsageError } from '../../base/errors.ts';
import { rememberKeys } from '../../base/secrets/redact.ts';
import { isNamedBy } from '../../config/access.ts';
import { failed } from '../outcomes/failures.ts';
import { noResult } from '../outcomes/result.ts';
import type { OwnRun } from '../own-program.ts';
import type { RunRequest } from '../runs/request.ts';
import { Agent } from './agent.ts';
import { CONNECTORS } from './connect.ts';
import { ModelClient } from './model.ts';
import { ModelFailure } from './model-failure.ts';
import { keyVariables, type ResolvedModel, requireKey, resolveModel } from './providers.ts';

/** One run, from its request to its outcome. */
export async function work(run: OwnRun & { stallMs?: number }): Promise<Outcome> {
  const { request, assignment, notes, runDir, emit, stallMs } = run;
  if (assignment === undefined) return noResult('It was given no assignment.');
  rememberKeys(request.providers);
  let target: ResolvedModel | undefined;
  try {
    target = resolveModel(request.slot.model, request.providers);
    const settings = { apiKey: requireKey(target), effort: request.slot.effort, runId: request.id };
    const connection = await CONNECTORS[target.api](target, settings);
    const model = new ModelClient(target, connection, emit, stallMs);
    return await new Agent(model, assignment, notes, { request, runDir, emit, env: toolEnvironment(request) }).run();
  } catch (error) {
    if (error instanceof ModelFailure) return { kind: 'failure', failure: error.failure };
    if (error instanceof UsageError) return failed(target ? 'login' : 'unknown-model', error.message);
    throw error;
  }
}

function toolEnvironment({ providers, environment }: RunRequest): NodeJS.ProcessEnv {
  // The user may have granted one, for a project whose tests need it.
  const keys = keyVariables(providers).filter((name) => !isNamedBy(environment?.secrets ?? [], name));
  const withoutKeys = Object.fromEntries(keys.map((name) => [name, undefined]));
  // Nobody is there to page, to edit a message or to type a password.
  return { ...withoutKeys, PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: 'true', GIT_TERMINAL_PROMPT: '0' };
}
