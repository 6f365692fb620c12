import { pagePane } from '../panes/page.ts';
import type { View } from './view.ts';

export const reader: View = {
  name: 'reader',
  title: 'Reader',
  about: "the help, an assignment, or a command's long output.",
  keys: [],
  layout: (state, size) =>
    pagePane(
      state,
      { ...size, id: 'reader', title: state.reading?.title },
      { lines: state.reading?.lines(state) ?? [] },
    ),
};
