// What several adapters need.
import * as z from 'zod';
import { type Field, resultSchemaOf, type Usage } from '../../base/contract.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { Probe } from '../adapter.ts';
import type { Todo, ToolKind, WorkerEvent } from '../events.ts';
import { UnusableProgram } from '../probe.ts';

/** Enough to ride out a blip, since a failed worker loses its context, and few enough to fail within seconds. */
export const MAX_RETRIES = 3;

export const flag = (name: string, value: string | undefined): string[] => (value ? [name, value] : []);

/** A harness takes a leading slash for one of its own commands, and may then exit 0 with nothing done. */
export const notACommand = (text: string): string => (/^\s*[/!]/.test(text) ? `Message:\n${text}` : text);

/** For a harness that would replace `@path` with the file, and has no switch for that. */
export function withoutMentions(text: string): string {
  const escaped = notACommand(text).replace(/@(?=\S)/g, '\\@');
  return escaped.includes('\\@')
    ? `${escaped}\n\nEach \\@ above is an escaped at sign: read it without the backslash.\n`
    : escaped;
}

const KINDS: [ToolKind, RegExp][] = [
  ['shell', /^(bash|run_shell_command)$/i],
  ['edit', /^(edit|multiedit|write|write_file|replace|apply_patch|patch)$/i],
  ['read', /^(read|read_file|read_many_files)$/i],
  ['search', /^(grep|grep_search|glob|find|ls|list|list_directory)$/i],
];
const DETAILS = ['command', 'pattern', 'file_path', 'filePath', 'path', 'dir_path', 'url', 'query'];

export function toolEvent(
  id: string,
  name: string,
  input: Record<string, unknown> = {},
): WorkerEvent & { type: 'tool' } {
  const kind = KINDS.find(([, names]) => names.test(name))?.[0] ?? 'other';
  const detail = DETAILS.map((key) => input[key]).find((value) => typeof value === 'string') ?? JSON.stringify(input);
  return { type: 'tool', id, kind, name, detail };
}

export type Content = string | { type: string; text?: string }[] | undefined;

export const textOf = (content: Content): string =>
  typeof content === 'string' ? content : (content ?? []).flatMap(({ text }) => text ?? []).join('\n');

export const todoOf = (text: string, status: string): Todo => ({
  text,
  status: status === 'in_progress' ? 'doing' : status === 'pending' ? 'todo' : 'done',
});

/** Sums the requests of a harness that reports them one by one. */
export class UsageSum {
  #total = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: 0 };

  /** `input` includes the cached tokens. Harnesses write zero for a figure that they do not know. */
  add(request: { input: number; cached: number; output: number; cost?: number }): WorkerEvent[] {
    if (!request.input && !request.output) return [];
    const total = this.#total;
    total.inputTokens += request.input;
    total.cachedTokens += request.cached;
    total.outputTokens += request.output;
    total.cost += request.cost ?? 0;
    const usage: Usage = { ...total, cost: total.cost || undefined, contextTokens: request.input || undefined };
    return [{ type: 'usage', usage }];
  }
}

/** The result's JSON Schema. In `strict` form, as OpenAI demands, every field is required and null leaves one out. */
export function resultJsonSchema(fields?: Field[], { strict = false } = {}): string {
  const { $schema: _, ...schema } = z.toJSONSchema(resultSchemaOf(fields), {
    io: strict ? 'output' : 'input',
    override({ jsonSchema: node }) {
      delete node.default;
      if (!strict || !node.properties) return;
      for (const [name, field] of Object.entries(node.properties)) {
        if (!node.required?.includes(name) && typeof field === 'object')
          node.properties[name] = { anyOf: [field, { type: 'null' }] };
      }
      node.required = Object.keys(node.properties);
    },
  });
  return JSON.stringify(schema);
}

/** Being on PATH proves nothing: this launches it. */
export async function versionOf(program: string, probe: Probe): Promise<string> {
  const { exitCode, stdout, stderr } = await probe([program, '--version']);
  const said = `${stdout}\n${stderr}`;
  if (exitCode === 0) return said.match(/\d+\.\d+\.\d+\S*/)?.[0] ?? oneLine(said, 40);
  const cause = said.match(/^\w*Error\b.{0,300}/m)?.[0] ?? clip(said, 300);
  throw new UnusableProgram(`"${program} --version" failed: ${oneLine(cause)}`);
}
