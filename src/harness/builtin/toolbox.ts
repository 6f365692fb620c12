import { type JSONSchema7, jsonSchema, type ToolSet } from 'ai';
import * as z from 'zod';
import { pickResultSchema, type ResultField } from '../../base/contract.ts';
import { isRecord } from '../../base/data.ts';
import { messageOf } from '../../base/errors.ts';
import { redact } from '../../base/secrets/redact.ts';
import { listOf, plural } from '../../base/text.ts';
import type { RunRequest } from '../adapter.ts';
import { editAskedIn } from '../adapters/edits.ts';
import { inWords } from '../adapters/translating.ts';
import { resultInJson } from '../outcomes/result.ts';
import { editTool, writeTool } from './tools/edit.ts';
import { gitTool, shellTool } from './tools/program.ts';
import { graphTool, listTool, readTool, searchTool } from './tools/read.ts';
import { defineTool, excerpt, type Tool, type Workplace } from './tools/tool.ts';

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolAnswer {
  ok: boolean;
  output: string;
}

const todoTool = defineTool({
  kind: 'other',
  description: 'Set your whole todo list, which the user watches. Use it for work of three steps or more.',
  input: z.object({ todos: z.array(z.object({ text: z.string(), status: z.enum(['todo', 'doing', 'done']) })) }),
  detail: ({ todos }) => plural(todos.length, 'item'),
  run({ todos }, { emit }) {
    emit({ type: 'todos', todos });
    return `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done.`;
  },
});

const submitting = (fields?: ResultField[]) =>
  defineTool({
    kind: 'other',
    description: 'Hand in the result object that your assignment describes. This ends your run.',
    input: pickResultSchema(fields),
    detail: ({ verdict }) => String(verdict),
    run(result, { handIn }) {
      const outcome = resultInJson(JSON.stringify(result));
      if (outcome.kind === 'no-result') throw new Error(outcome.cause);
      handIn(outcome);
      return 'Handed in.';
    },
  });

const LOOKING = { read: readTool, search: searchTool, list: listTool };
const WRITING = { edit: editTool, write: writeTool, shell: shellTool };
/** These have events of their own, so a call is shown only when it fails. */
const UNSHOWN = ['todo', 'submit'];
const SHOWN_OUTPUT = 4000;

function toolsFor(request: RunRequest): Map<string, Tool> {
  const reading = { git: gitTool, ...(request.graph && { graph: graphTool }) };
  const own = request.writes === 'nothing' ? { ...reading, ...(request.sandbox && { shell: shellTool }) } : WRITING;
  return new Map(Object.entries({ ...LOOKING, ...own, todo: todoTool, submit: submitting(request.fields) }));
}

/** What the model is told. The library neither checks nor runs a call: `runCall` does. */
export function describeTools(request: RunRequest): ToolSet {
  const described = [...toolsFor(request)].map(([name, { description, input }]) => {
    const { $schema: _, ...schema } = z.toJSONSchema(input, { io: 'input', target: 'draft-7' });
    return [name, { description, inputSchema: jsonSchema(schema as JSONSchema7) }];
  });
  return Object.fromEntries(described);
}

export async function runCall({ id, name, input }: ToolCall, place: Workplace): Promise<ToolAnswer> {
  const tool = toolsFor(place.request).get(name);
  const checked = tool?.input.safeParse(withoutNulls(input));
  const detail = checked?.success ? (tool?.detail(checked.data) ?? '') : excerpt(inWords(input), 200);
  const lines = tool?.kind === 'edit' && isRecord(input) ? editAskedIn(input) : undefined;
  const announce = () => place.emit({ type: 'tool', id, kind: tool?.kind ?? 'other', name, detail, lines });
  const started = Date.now();
  const shown = !UNSHOWN.includes(name);
  if (shown) announce();

  let answer: ToolAnswer;
  try {
    if (!tool || !checked) throw new Error(whyMissing(name, place.request));
    if (!checked.success) throw new Error(`The arguments are not valid.\n${z.prettifyError(checked.error)}`);
    answer = { ok: true, output: await tool.run(checked.data, place) };
  } catch (error) {
    answer = { ok: false, output: messageOf(error) };
    if (!shown) announce();
  }

  const output = excerpt(redact(answer.output), place.outputLimit());
  if (shown || !answer.ok) {
    const ms = Date.now() - started;
    place.emit({ type: 'tool-result', id, ok: answer.ok, output: excerpt(output, SHOWN_OUTPUT), ms });
  }
  return { ...answer, output };
}

function whyMissing(name: string, request: RunRequest): string {
  const why = Object.hasOwn(WRITING, name) ? 'Refused: this role is read-only' : `There is no tool "${name}"`;
  return `${why}. Your tools are ${listOf([...toolsFor(request).keys()], 10)}.`;
}

/** Models often send null for an argument that they mean to leave out. */
const withoutNulls = (input: unknown): unknown => JSON.parse(JSON.stringify(input), (_, value) => value ?? undefined);
