import { client } from '@agentclientprotocol/sdk';
import type { Failure } from '../../base/contract.ts';
import type { Model } from '../adapter.ts';
import { choiceOf, withSession } from './session.ts';

export interface Description {
  version?: string;
  models?: Model[];
  failure?: Failure;
}

/** Opens a session and sends no prompt, so it costs nothing. The efforts are those of the agent's default model. */
export const describeAgent = (argv: string[]): Promise<Description> =>
  withSession(argv, client({ name: 'pitwall' }), async ({ version, options }) => {
    const efforts = choiceOf(options, 'thought_level')?.values ?? [];
    return { version, models: choiceOf(options, 'model')?.values.map((id) => ({ id, efforts })) };
  });
