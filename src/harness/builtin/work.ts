import type { Outcome } from '../../base/contract.ts';
import { UsageError } from '../../base/errors.ts';
import { isNamedBy } from '../../config/access.ts';
import { rememberKeys } from '../../exec/secrets.ts';
import { failed } from '../failures.ts';
import type { OwnRun } from '../own-program.ts';
import type { RunRequest } from '../request.ts';
import { noResult } from '../result.ts';
import { Agent } from './agent.ts';
import { connect } from './connect.ts';
import { Model } from './model.ts';
import { ModelFailure } from './model-failure.ts';
import { keyOf, keyVariables, type ResolvedModel, resolveModel } from './providers.ts';

/** One run, from its request to its outcome. */
export async function work({
  request,
  assignment,
  notes,
  runDir,
  emit,
  stallMs,
}: OwnRun & { stallMs?: number }): Promise<Outcome> {
  if (assignment === undefined) return noResult('It was given no assignment.');
  rememberKeys(request.providers);
  let target: ResolvedModel | undefined;
  try {
    target = resolveModel(request.slot.model, request.providers);
    const connection = await connect(target, { apiKey: keyOf(target), effort: request.slot.effort, runId: request.id });
    const model = new Model(target, connection, emit, stallMs);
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
