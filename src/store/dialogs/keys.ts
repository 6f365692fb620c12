import { readingPane } from '../frame/body.ts';
import type { Key } from '../keys/key.ts';
import { clamp, pageRows } from '../panes/pane.ts';
import type { Dashboard, State } from '../state.ts';
import { closed, type Dialog, optionsOf, typed } from './dialog.ts';
import { EDITS, textOf } from './field.ts';

const inDialog =
  (run: (dialog: Dialog, state: State, dashboard: Dashboard) => unknown): Key['run'] =>
  (dashboard, state) =>
    state.dialog && run(state.dialog, state, dashboard);

const point = (by: number) =>
  inDialog((dialog, state, dashboard) => {
    const cursor = clamp(dialog.cursor + by, 0, optionsOf(state, dialog).length - 1);
    dashboard.setState({ dialog: { ...dialog, cursor } });
  });

const scroll = (rows: number) =>
  inDialog((_, state, dashboard) => {
    const pane = readingPane(state);
    const page = pane ? pageRows(pane) : 0;
    dashboard.setState(pane?.move?.(clamp(rows, -page, page)) ?? {});
  });

const lacksText = (state: State): string | false | undefined => {
  const { dialog } = state;
  return dialog && !textOf(dialog.field).trim() && optionsOf(state, dialog)[dialog.cursor]?.needs;
};

export const DIALOG_KEYS: Key[] = [
  { keys: ['up', 'ctrl+p'], help: 'The option above. At the prompt, the command before.', run: point(-1) },
  { keys: ['down', 'ctrl+n'], help: 'The option below. At the prompt, the command after.', run: point(1) },
  {
    keys: ['tab'],
    help: 'At the prompt, complete the word. With nothing typed, go to the live worker.',
    run: point(1),
  },
  { keys: ['pgup'], help: 'A page up in a long question, or in the conversation.', run: scroll(-Infinity) },
  { keys: ['pgdn'], help: 'A page down.', run: scroll(Infinity) },
  { keys: ['shift+up'], help: 'A line up.', run: scroll(-1) },
  { keys: ['shift+down'], help: 'A line down.', run: scroll(1) },
  {
    keys: ['enter'],
    label: (state) => !lacksText(state) && (state.dialog?.words?.enter ?? 'choose'),
    help: 'Choose the option, or send the text.',
    run: inDialog((dialog, state, dashboard) => {
      const run = dialog.submit ?? optionsOf(state, dialog)[dialog.cursor]?.run;
      if (!run || lacksText(state)) return;
      dashboard.setState(closed(state));
      return run(dashboard, textOf(dialog.field).trim());
    }),
  },
  {
    keys: ['esc', 'ctrl+c'],
    label: ({ dialog }) => dialog?.words?.esc ?? 'cancel',
    help: 'Close it and change nothing.',
    run: inDialog((dialog, state, dashboard) =>
      dashboard.setState({ ...dialog.onText?.('', state), ...closed(state) }),
    ),
  },
  ...EDITS.map(({ keys, help, edit }) => ({
    keys,
    help,
    run: inDialog((dialog, state, dashboard) => dashboard.setState(typed(state, edit(dialog.field)))),
  })),
];
