// The times from one exit of the stub agent to its next start.
export const GAP_STEPS = 30;

/** By the role that exited. A peer has only a coder. */
export const GAPS = { coder: 'Coder to Reviewer', reviewer: 'Reviewer to Tester', tester: 'Step to step' };

export const gapsIn = (times, role) =>
  times.flatMap((time, at) =>
    time.what === 'end' && time.role === role && times[at + 1] ? { from: time.ms, to: times[at + 1].ms } : [],
  );
