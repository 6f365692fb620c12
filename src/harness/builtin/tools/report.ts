// The tools through which the model speaks to the Human and to Main.
import * as z from 'zod';
import { type Field, resultSchemaOf } from '../../../base/contract.ts';
import { plural } from '../../../base/text.ts';
import { resultInJson } from '../../result.ts';
import { defineTool } from './tool.ts';

export const todo = defineTool({
  kind: 'other',
  description: 'Set your whole todo list, which the Human watches. Use it for work of three steps or more.',
  input: z.object({ todos: z.array(z.object({ text: z.string(), status: z.enum(['todo', 'doing', 'done']) })) }),
  detail: ({ todos }) => plural(todos.length, 'item'),
  run({ todos }, { emit }) {
    emit({ type: 'todos', todos });
    return `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done.`;
  },
});

export const submitting = (fields?: Field[]) =>
  defineTool({
    kind: 'other',
    description: 'Hand in the result object that your assignment describes. This ends your run.',
    input: resultSchemaOf(fields),
    detail: ({ verdict }) => String(verdict),
    run(result, { handIn }) {
      const outcome = resultInJson(JSON.stringify(result));
      if (outcome.kind === 'no-result') throw new Error(outcome.cause);
      handIn(outcome);
      return 'Handed in.';
    },
  });
