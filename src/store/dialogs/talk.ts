import { MAIN } from '../../config/models.ts';
import { command } from '../command.ts';
import type { Action, Change, State } from '../state.ts';
import { compose } from './compose.ts';
import { typedText } from './dialog.ts';
import { prompt, recall, toLiveWorker } from './prompt.ts';

export const TALK = { title: 'You', label: '❯', placeholder: 'Ask about the work, or say what should change.' };

const said = ({ files }: State): string[] => files.state.conversation.turns.map(({ human }) => human);

const whenEmpty =
  (action: Action): Action =>
  (dashboard, state) =>
    !typedText(state) && action(dashboard, state);

/** The composer of the conversation with Main, with `text` typed into it. */
export function talk(state: State, text = ''): Change {
  const { title, label, placeholder } = TALK;
  return compose(state, {
    name: 'talk',
    title,
    input: { label, placeholder, text },
    keys: { up: recall(1, said), down: recall(-1, said), tab: whenEmpty(toLiveWorker) },
    words: {
      enter: 'send',
      esc: 'put aside',
      more: [
        ['ctrl+j', 'new line'],
        ['↑↓', 'history'],
        ['pgup', 'scroll'],
      ],
    },
    onText: (text) => (text === '/' ? prompt() : {}),
    send(dashboard, words) {
      dashboard.setState(({ places }) => ({ places: { ...places, conversation: undefined } }));
      return command(dashboard, 'ask', '--', MAIN, words);
    },
  });
}
