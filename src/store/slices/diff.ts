import type { StateChange, StoreState } from '../dashboard.ts';

export interface DiffState {
  /** By what a diff is of. */
  diffs: Record<string, DiffPosition | undefined>;
  /** Once the user has chosen. Until then it goes by the room. */
  isSideBySide?: boolean;
  /** In place of the whole step: its latest change alone, or all that waits for review. */
  diffScope?: 'latest' | 'all';
}

/** Names a row, and still does when the code changes or more of it is shown. */
export interface DiffPlace {
  /** None for the text above the files. */
  file?: string;
  /** In the new file. The file's name is line 0. */
  line: number;
  /** For a line that was removed. */
  old?: number;
  /** Tells the rows at one line apart. */
  part?: number;
}

export interface DiffPosition {
  cursor?: DiffPlace;
  top?: DiffPlace;
  /** By file, whether the user has opened or closed it, and how many lines are shown around its changes. */
  opened?: Record<string, boolean>;
  context?: Record<string, number>;
  isHeadOpen?: boolean;
}

export const changeDiff =
  (subject: string, change: DiffPosition) =>
  ({ diffs }: StoreState): StateChange => ({ diffs: { ...diffs, [subject]: { ...diffs[subject], ...change } } });
