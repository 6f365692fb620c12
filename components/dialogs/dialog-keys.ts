import type { Key } from '../../src/store/keymap/key.ts';
import { EDITS, type Field } from '../../src/store/slices/field.ts';

/** What a key can do to the open dialog. */
export interface DialogControls {
  point(by: number): void;
  scroll(by: number, unit: 'row' | 'page'): void;
  edit(change: (field: Field) => Field): void;
  accept(): unknown;
  cancel(): void;
}

export const DIALOG_KEYS: (Pick<Key, 'keys' | 'help'> & { run(dialog: DialogControls): unknown })[] = [
  {
    keys: ['up', 'ctrl+p'],
    help: 'The option above. At the prompt, the command before.',
    run: ({ point }) => point(-1),
  },
  {
    keys: ['down', 'ctrl+n'],
    help: 'The option below. At the prompt, the command after.',
    run: ({ point }) => point(1),
  },
  {
    keys: ['tab'],
    help: 'At the prompt, complete the word. With nothing typed, go to the live worker.',
    run: ({ point }) => point(1),
  },
  {
    keys: ['pgup'],
    help: 'A page up in a long question, or in the conversation.',
    run: ({ scroll }) => scroll(-1, 'page'),
  },
  { keys: ['pgdn'], help: 'A page down.', run: ({ scroll }) => scroll(1, 'page') },
  { keys: ['shift+up'], help: 'A line up.', run: ({ scroll }) => scroll(-1, 'row') },
  { keys: ['shift+down'], help: 'A line down.', run: ({ scroll }) => scroll(1, 'row') },
  { keys: ['enter'], help: 'Choose the option, or send the text.', run: ({ accept }) => accept() },
  { keys: ['esc', 'ctrl+c'], help: 'Close it and change nothing.', run: ({ cancel }) => cancel() },
  ...EDITS.map(({ keys, help, edit }) => ({ keys, help, run: (dialog: DialogControls) => dialog.edit(edit) })),
];
