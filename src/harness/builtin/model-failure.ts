import { APICallError } from 'ai';
import * as z from 'zod';
import type { Failure } from '../../base/contract.ts';
import { classify } from '../outcomes/failures.ts';

export class ModelFailure extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export const isOverflow = (error: unknown): boolean =>
  error instanceof ModelFailure && error.failure.class === 'context-overflow';

/** Classes whatever a request threw, or its stream reported. */
export function classifyThrown(error: unknown): Failure {
  if (error instanceof ModelFailure) return error.failure;
  if (APICallError.isInstance(error)) {
    const { statusCode: status, responseBody: body, responseHeaders: headers } = error;
    if (status && status >= 400) return classify({ message: error.message || `HTTP ${status}`, status, body, headers });
  }
  return error instanceof Error ? classify({ message: withCauses(error) }) : streamedFailure(error);
}

/** Node says "terminated" or "fetch failed", and leaves the reason in the cause. */
function withCauses({ message, cause }: Error): string {
  const reason = cause instanceof Error ? withCauses(cause) : '';
  return message.includes(reason) ? message : `${message}: ${reason}`;
}

const streamedSchema = z.object({ message: z.string(), code: z.number().optional().catch(undefined) });

/** An error event inside a response that began well. Unless it says otherwise, the fault is the server's. */
function streamedFailure(event: unknown): Failure {
  const body = JSON.stringify(event);
  const said = streamedSchema.safeParse(event).data ?? z.object({ error: streamedSchema }).safeParse(event).data?.error;
  const failure = classify({ message: said?.message ?? body, status: said?.code, body });
  return failure.class === 'crash' && !said?.code ? classify({ message: failure.message, status: 500 }) : failure;
}
