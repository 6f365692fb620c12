import { setImmediate as settle } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import type { Usage } from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import type { Outcome } from '../../base/contract.ts';
import { listOf } from '../../base/text.ts';
import type { Slot } from '../../config/models.ts';
import type { EditLine, RunRequest, ToolKind, WorkerEvent } from '../adapter.ts';
import { editAskedIn } from '../adapters/edits.ts';
import { getsServers, getsShell, notACommand } from '../adapters/launching.ts';
import { toolEvent, toTodo } from '../adapters/translating.ts';
import { failed } from '../outcomes/failures.ts';
import { noResult, resultInText } from '../outcomes/result.ts';
import type { OwnRun } from '../own-program.ts';
import { findChoice, type Session, withSession } from './session.ts';

const HARMLESS: (acp.ToolKind | undefined)[] = ['read', 'search', 'think', 'fetch'];
const MAX_NUDGES = 3;
const AFTER_REFUSAL = 'That tool is not allowed in your role. Go on without it, and end with your result object.';
const AFTER_NOTES = 'Take that into account, and end with your result object again.';

/** One turn for the assignment, and one more whenever notes have come meanwhile. */
export async function playRun(argv: string[], { request, emit, assignment, notes }: OwnRun): Promise<Outcome> {
  const updates = new Updates();
  let refusals = 0;
  const client = acp
    .client({ name: 'pitwall' })
    .onNotification('session/update', ({ params }) => updates.translate(params.update).forEach(emit))
    .onRequest('session/request_permission', ({ params: { toolCall, options } }) => {
      // A request to reach outside the folder has no kind of its own.
      const kind = (toolCall.kind !== 'other' && toolCall.kind) || updates.kinds.get(toolCall.toolCallId);
      const allowed = mayUse(kind, request);
      if (!allowed) {
        refusals++;
        emit({ type: 'notice', text: `Refused, as the role only reads: ${toolCall.title ?? toolCall.kind}` });
      }
      // Never "always": an agent may save that in the user's settings.
      const option = options.find((each) => each.kind === (allowed ? 'allow_once' : 'reject_once'));
      return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
    });

  return withSession(argv, client, async (session) => {
    const unknownModel = await configure(session, leftToSet(request), emit);
    if (unknownModel) return unknownModel;
    const turn = async (text: string): Promise<Outcome> => {
      updates.finalMessage = '';
      const prompt: acp.ContentBlock[] = [{ type: 'text', text: notACommand(text) }];
      const response = await session.agent.request('session/prompt', { sessionId: session.sessionId, prompt });
      // Updates that came just before the response are still on their way to the handler.
      await settle();
      updates.translateUsage(response).forEach(emit);
      const { stopReason } = response;
      if (stopReason === 'end_turn') return resultInText(updates.finalMessage);
      return stopReason === 'max_tokens' && !updates.hasSpoken
        ? failed('context-overflow', "The agent sent no request, since the prompt is larger than the model's window.")
        : noResult(`Its turn ended with "${stopReason}".`);
    };
    let outcome = await turn(assignment);
    // Some agents end their turn when a tool is refused.
    for (let nudges = 0; outcome.kind === 'no-result' && nudges < Math.min(refusals, MAX_NUDGES); nudges++) {
      outcome = await turn(AFTER_REFUSAL);
    }
    while (notes.length > 0) {
      const taken = notes.splice(0).join('\n\n');
      emit({ type: 'notice', text: `Took a note: ${taken}` });
      outcome = await turn(`${taken}\n\n${AFTER_NOTES}`);
    }
    return outcome;
  });
}

/** A server's tool has the kind `other`. */
function mayUse(kind: acp.ToolKind | undefined, request: RunRequest): boolean {
  if (kind === 'execute') return getsShell(request);
  if (kind === 'other') return getsServers(request);
  return request.writes !== 'nothing' || HARMLESS.includes(kind);
}

type Choices = Pick<Slot, 'model' | 'effort'>;

/** What the agent was not given at its start. A named harness is given all. */
function leftToSet({ own, slot }: RunRequest): Choices {
  const left = (name: keyof Choices) =>
    own && 'acp' in own && !own.acp.some((word) => word.includes(`{${name}}`)) ? slot[name] : undefined;
  return { model: left('model'), effort: left('effort') };
}

/** A model that cannot be chosen is a failure: the agent's default is not what the user authorized. */
async function configure(
  { agent, sessionId, options }: Session,
  { model, effort }: Choices,
  emit: OwnRun['emit'],
): Promise<Outcome | undefined> {
  const set = (configId: string, value: string) =>
    agent.request('session/set_config_option', { sessionId, configId, value });
  let current = options;
  if (model) {
    const models = findChoice(options, 'model');
    if (!models)
      return failed(
        'unknown-model',
        'This agent offers no choice of model. Pass "{model}" among its arguments, or leave the model out of the slot.',
      );
    if (!models.values.includes(model))
      return failed('unknown-model', `This agent has no model "${model}". It has ${listOf(models.values, 8)}.`);
    current = (await set(models.configId, model)).configOptions;
  }
  const efforts = findChoice(current, 'thought_level');
  if (effort && efforts?.values.includes(effort)) await set(efforts.configId, effort);
  else if (effort) emit({ type: 'notice', text: `This agent has no effort "${effort}", so it uses its default.` });
  return undefined;
}

const KINDS: Partial<Record<acp.ToolKind, ToolKind>> = {
  read: 'read',
  search: 'search',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  execute: 'shell',
};

/** opencode tells its list only as a tool's input. */
const todosSchema = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });

function editIn(content: acp.ToolCallUpdate['content']): EditLine[] | undefined {
  const diffs = (content ?? []).filter((part) => part.type === 'diff');
  const lines = diffs.flatMap(({ path, oldText, newText }): EditLine[] => [
    ...(diffs.length > 1 ? [{ kind: 'note', text: path } as const] : []),
    ...(editAskedIn(oldText ? { oldText, newText } : { content: newText }) ?? []),
  ]);
  return lines.length > 0 ? lines : undefined;
}

/** Turns an agent's updates into events. */
class Updates {
  /** What it has said since its last tool call. */
  finalMessage = '';
  hasSpoken = false;
  /** Of the calls under way, by ID. */
  readonly kinds = new Map<string, acp.ToolKind | undefined>();
  /** Calls that have been announced, but whose input is still being written. */
  readonly #pending = new Map<string, acp.ToolCallUpdate>();

  translate(update: acp.SessionUpdate): WorkerEvent[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type !== 'text') return [];
        this.hasSpoken = true;
        this.finalMessage += update.content.text;
        return [{ type: 'text', text: update.content.text, delta: true }];
      case 'agent_thought_chunk':
        return update.content.type === 'text' ? [{ type: 'thinking', text: update.content.text, delta: true }] : [];
      case 'tool_call':
        this.hasSpoken = true;
        this.finalMessage = '';
        this.kinds.set(update.toolCallId, update.kind);
        this.#pending.set(update.toolCallId, update);
        return this.#fromTool(update);
      case 'tool_call_update':
        return this.#fromTool(update);
      case 'plan':
        return [{ type: 'todos', todos: update.entries.map(({ content, status }) => toTodo(content, status)) }];
      case 'usage_update': {
        const cost = (update.cost?.currency === 'USD' && update.cost.amount) || undefined;
        const usage = { contextTokens: update.used || undefined, contextWindow: update.size, cost };
        return [{ type: 'usage', usage }];
      }
      default:
        return [];
    }
  }

  /** Token counts are not yet a stable part of the protocol, though agents send them. */
  translateUsage({ usage }: acp.PromptResponse & { usage?: Usage | null }): WorkerEvent[] {
    if (!usage?.totalTokens) return [];
    const cachedTokens = usage.cachedReadTokens ?? 0;
    // The total tells whether the input has the cached tokens in it, as Gemini CLI's has.
    const isWhole = usage.totalTokens === usage.inputTokens + usage.outputTokens;
    const inputTokens = usage.inputTokens + (isWhole ? 0 : cachedTokens + (usage.cachedWriteTokens ?? 0));
    const outputTokens = usage.outputTokens + (usage.thoughtTokens ?? 0);
    return [{ type: 'usage', usage: { inputTokens, cachedTokens, outputTokens } }];
  }

  #fromTool(update: acp.ToolCallUpdate): WorkerEvent[] {
    const { toolCallId: id, status, content } = update;
    const events: WorkerEvent[] = [];
    const announced = this.#pending.get(id);
    const input = { ...(announced?.rawInput as object), ...(update.rawInput as object) };
    const hasInput = Object.keys(input).some((key) => key !== 'cwd');
    if (announced && (hasInput || status !== 'pending')) {
      this.#pending.delete(id);
      const kind = KINDS[announced.kind ?? 'other'];
      const title = update.title ?? announced.title ?? '';
      // opencode gives a tool's name as its title, and Gemini CLI's title of an edit quotes the change.
      const name =
        announced.name ?? (!kind && /^\w+$/.test(announced.title ?? '') ? announced.title : announced.kind) ?? 'tool';
      const files = kind === 'edit' && announced.locations?.map(({ path }) => path).join(', ');
      const call = toolEvent(id, name, input);
      const detail = hasInput ? call.detail : files || (title === name ? '' : title);
      const lines = editIn(content ?? announced.content) ?? call.lines;
      events.push({ ...call, kind: kind ?? (call.kind === 'todo' ? 'todo' : 'other'), detail, lines });
      const todos = call.kind === 'todo' && todosSchema.safeParse(input).data?.todos;
      if (todos) events.push({ type: 'todos', todos: todos.map(({ content, status }) => toTodo(content, status)) });
    }
    if (status === 'completed' || status === 'failed') {
      this.kinds.delete(id);
      const texts = (content ?? []).flatMap((part) =>
        part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
      );
      events.push({
        type: 'tool-result',
        id,
        ok: status === 'completed',
        output: texts.join('\n'),
        lines: editIn(content),
      });
    }
    return events;
  }
}
