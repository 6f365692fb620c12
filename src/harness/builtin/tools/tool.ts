import * as z from 'zod';
import type { Outcome } from '../../../base/contract.ts';
import type { ToolKind, WorkerEvent } from '../../events.ts';
import type { RunRequest } from '../../request.ts';

/** What every tool works in. */
export interface Workplace {
  request: RunRequest;
  /** Where output too long for the model is kept. */
  runDir: string;
  /** For the programs that tools start. It holds no provider's key. */
  /** Changes to the worker's own environment. */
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
