import { describeError } from '../../base/error-log.ts';
import type { Change } from '../state.ts';

/** What the last key or command had to say, in place of the Why line. */
export interface Feedback {
  kind: 'busy' | 'done' | 'failed' | 'hint';
  text: string;
  at: number;
}

export const say = (kind: Feedback['kind'], text: string): Change => ({ feedback: { kind, text, at: Date.now() } });

export const hint = (text: string): Change => say('hint', text);

export const failure = (error: unknown): Change => say('failed', describeError(error));
