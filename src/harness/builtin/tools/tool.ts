import * as z from 'zod';
import type { Outcome } from '../../../base/contract.ts';
import type { ToolKind, WorkerEvent } from '../../events.ts';
import type { RunRequest } from '../../runs/request.ts';

/** What every tool works in. */
export interface Workplace {
  request: RunRequest;
  /** Where output too long for the model is kept. */
  runDir: string;
  /** Changes to the worker's own environment, for the programs that tools start. They get no provider's key. */
  env: NodeJS.ProcessEnv;
  /** The most characters that one call may give back. */
  outputLimit(): number;
  emit(event: WorkerEvent): void;
  handIn(outcome: Outcome): void;
}

export interface Tool<Input = unknown> {
  kind: ToolKind;
  description: string;
  input: z.ZodType<Input>;
  /** What the Human sees of a call. */
  detail(input: Input): string;
  /** The message of whatever it throws goes back to the model. */
  run(input: Input, place: Workplace): string | Promise<string>;
}

export const defineTool = <Input>(tool: Tool<Input>): Tool<Input> => tool;

export const pathSchema = z.string().min(1).describe('Relative to the working folder.');

/** Text within `limit`, keeping its start and its end, where a program says what it did and how it ended. */
export function excerpt(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const gap = `\n[… ${text.length - limit} characters left out …]\n`;
  const kept = Math.max(0, limit - gap.length);
  return wellFormed(text.slice(0, Math.ceil(kept / 3)) + gap + text.slice(text.length - Math.floor((kept * 2) / 3)));
}

/** Providers refuse a request that holds half of a surrogate pair. */
const wellFormed = (text: string): string => Buffer.from(text).toString();
