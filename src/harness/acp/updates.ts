import type * as acp from '@agentclientprotocol/sdk';
import type { Usage } from '@agentclientprotocol/sdk/unstable';
import { toolEvent, toTodo } from '../adapters/translating.ts';
import type { ToolKind, WorkerEvent } from '../events.ts';

const KINDS: Partial<Record<acp.ToolKind, ToolKind>> = {
  read: 'read',
  search: 'search',
  edit: 'edit',
  delete: 'edit',
  move: 'edit',
  execute: 'shell',
};

/** Turns an agent's updates into events. */
export class Updates {
  /** What it has said since its last tool call. */
  finalMessage = '';
  /** Of the calls under way, by ID. */
  readonly kinds = new Map<string, acp.ToolKind | undefined>();
  /** Calls that have been announced, but whose input is still being written. */
  readonly #pending = new Map<string, acp.ToolCallUpdate>();

  translate(update: acp.SessionUpdate): WorkerEvent[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (update.content.type !== 'text') return [];
        this.finalMessage += update.content.text;
        return [{ type: 'text', text: update.content.text, delta: true }];
      case 'agent_thought_chunk':
        return update.content.type === 'text' ? [{ type: 'thinking', text: update.content.text, delta: true }] : [];
      case 'tool_call':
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
    const inputTokens = usage.inputTokens + cachedTokens + (usage.cachedWriteTokens ?? 0);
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
      const call = toolEvent(id, announced.name ?? announced.kind ?? 'tool', input);
      const detail = hasInput ? call.detail : (update.title ?? announced.title ?? '');
      events.push({ ...call, kind: KINDS[announced.kind ?? 'other'] ?? 'other', detail });
    }
    if (status === 'completed' || status === 'failed') {
      this.kinds.delete(id);
      const texts = (content ?? []).flatMap((part) =>
        part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
      );
      events.push({ type: 'tool-result', id, ok: status === 'completed', output: texts.join('\n') });
    }
    return events;
  }
}
