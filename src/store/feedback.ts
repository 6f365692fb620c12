// What a key has to say, in place of the Why line.
import { messageOf } from '../base/errors.ts';
import type { Change } from './state.ts';

export const hint = (text: string): Change => ({ feedback: { kind: 'hint', text, at: Date.now() } });

export const failure = (error: unknown): Change => ({
  feedback: { kind: 'failed', text: messageOf(error), at: Date.now() },
});
