import type { Key } from '../keys/key.ts';
import type { Layout, Size } from '../panes/pane.ts';
import type { Change, State } from '../state.ts';

/** To add a view, write one of these and name it in `all.ts`. */
export interface View {
  name: string;
  title: string;
  /** What it shows, for the help and the docs. */
  about: string;
  /** The keys that open it from anywhere. The first gives it a tab. */
  opens?: string[];
  keys: Key[];
  /** For a view that is typed into: it gets letters and pastes, which then are not keys. */
  type?(state: State, text: string): Change;
  /** Panes that fill the size exactly. */
  layout(state: State, size: Size): Layout;
}
