import type { KeyAction, StateChange, StoreState } from '../dashboard.ts';

/** One row of the key table. The handler, the footer, the help and the docs all read it. */
export interface Key {
  /** Its name in the user's settings. Rows of several views may share one, and are then rebound together. */
  action: string;
  /** Unless the user has given it others. Each is a character, or a name such as `enter`, `ctrl+c` or `alt+w`. */
  keys: string[];
  /** A sentence for the help and the docs. */
  help: string;
  /** Its word in the footer, where it should be in sight. */
  label?: string | ((state: StoreState) => string | false);
  /** The action that does the opposite. The footer shows both keys with the one word. */
  twin?: string;
  /** Why it can do nothing now. The footer leaves it out, and pressing it says this. */
  unless?(state: StoreState): string | false | undefined;
  /** It takes a moment to open a field, and what is typed meanwhile is meant for that. */
  holdsKeys?: boolean;
  run: KeyAction;
}

/** The action of a key that only changes the state. */
export const sets =
  (change: (state: StoreState) => StateChange): KeyAction =>
  ({ setState }) =>
    setState(change);

const SHOWN: Record<string, string> = { up: '↑', down: '↓', left: '←', right: '→' };

export const keyLabel = (key: string): string => SHOWN[key] ?? key;
