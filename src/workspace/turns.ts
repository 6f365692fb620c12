// Tests may share a port or a database, so what runs in the lanes at one time can matter to a gate.

/** A worker may be running the tests too. Setup and hooks count as commands. */
type Kind = 'worker' | 'command';

export interface LaneTurn {
  kind: Kind;
  /** Whether another may not run beside it. */
  shuns?(other: LaneTurn): boolean;
}

interface Taken extends LaneTurn {
  start(): void;
  isStarted?: boolean;
  overlapped?: boolean;
}

/** In the order of their coming, so that one that shuns others is not kept waiting for ever. */
const turns: Taken[] = [];

/** Waits for the turn, then acts. `overlapped` says whether anything else ran meanwhile. */
export async function takeTurn<Result>(
  wanted: LaneTurn,
  act: () => Promise<Result>,
  { signal, onWait }: { signal?: AbortSignal; onWait?(): void } = {},
): Promise<{ result: Result; overlapped: boolean }> {
  const turn: Taken = { ...wanted, start() {} };
  const started = new Promise<void>((resolve) => {
    turn.start = resolve;
  });
  turns.push(turn);
  signal?.addEventListener('abort', turn.start);
  try {
    startThoseDue();
    if (!turn.isStarted && !signal?.aborted) {
      onWait?.();
      await started;
    }
    // Once aborted, it is for `act` to end at once.
    return { result: await act(), overlapped: turn.overlapped ?? false };
  } finally {
    signal?.removeEventListener('abort', turn.start);
    turns.splice(turns.indexOf(turn), 1);
    startThoseDue();
  }
}

function startThoseDue(): void {
  for (const [at, turn] of turns.entries()) {
    const ahead = turns.filter((other, place) => other !== turn && (place < at || other.isStarted));
    if (turn.isStarted || ahead.some((other) => turn.shuns?.(other) || other.shuns?.(turn))) continue;
    for (const other of ahead.filter(({ isStarted }) => isStarted)) [turn.overlapped, other.overlapped] = [true, true];
    turn.isStarted = true;
    turn.start();
  }
}
