export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Something wrong at a place in a file that the user can edit. */
export interface Problem {
  file: string;
  line: number;
  cause: string;
}

/** Bad input. Its message names the cause and what to do, and is shown without a stack trace. */
export class UsageError extends Error {}

/** A file that cannot be used. It holds the pipeline and is never overwritten. */
export class FileError extends UsageError {
  constructor(readonly problem: Problem) {
    super(describeProblem(problem));
  }
}

/** The cluster cannot run a lane, and would not at a second try. The message names the cause. */
export class ClusterFault extends Error {}

/** A pod is gone through no fault of the work or the settings. Too many in a row become a `ClusterFault`. */
export class PodLost extends Error {}

export const describeProblem = ({ file, line, cause }: Problem): string => `${file}:${line}: ${cause}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));

/** Nothing if it throws. For what may well be missing or broken, and is not Pitwall's to complain of. */
export function orUndefined<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
