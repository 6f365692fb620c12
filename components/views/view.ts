import type { ComponentType } from 'react';
import type { StateChange, StoreState } from '../../src/store/dashboard.ts';
import type { Key } from '../../src/store/keymap/key.ts';

/** To add a view, export one of these and name it in `all.ts`. */
export interface View {
  name: string;
  title: string;
  /** What it shows, for the help and the docs. */
  about: string;
  /** The keys that open it from anywhere. The first gives it a tab. */
  opens?: string[];
  keys: Key[];
  /** For a view that is typed into: it gets letters and pastes, which then are not keys. */
  type?(text: string): (state: StoreState) => StateChange;
  /** It fills `useSize()`. */
  Component: ComponentType;
}
