import { fieldWith, insert, textOf } from '../dialogs/field.ts';
import { prompt } from '../dialogs/prompt.ts';
import { stacked } from '../panes/pane.ts';
import { remarksPane } from '../parts/remarks.ts';
import { accent, dim } from '../text/style.ts';
import type { View } from './view.ts';

const COMPOSER = {
  id: 'composer',
  title: 'Command',
  rows: [[accent('/ '), dim('Type a command. With nothing typed, tab goes to the live worker.')]],
  height: 3,
};

export const main: View = {
  name: 'main',
  title: 'Main',
  about: 'what Main decided and why, over a composer for commands. Letters type there.',
  opens: ['2'],
  keys: [],
  type: (text) => prompt(textOf(insert(fieldWith(), text))),

  layout(state, { width, height }) {
    // The first letter opens the prompt in the composer's place.
    const composer = state.dialog ? undefined : { ...COMPOSER, width };
    const size = { width, height: height - (composer?.height ?? 0) };
    const aside = dim('routing is code and costs no tokens');
    return stacked(remarksPane(state, { ...size, id: 'remarks', title: 'Main', aside }), composer);
  },
};
