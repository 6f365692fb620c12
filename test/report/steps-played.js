/** The journal of steps that a role played on a slot: `passes` of them land at once, and the rest after a failure. */
export const stepsPlayed = ({ role = 'coder', slot, steps = 10, passes, cost, lands = true }) =>
  Array.from({ length: steps }, (_, at) => {
    const common = { at: 1, step: `${slot.model}-${at}`, text: '' };
    const usage = { cost: typeof cost === 'function' ? cost(at) : cost };
    const run = {
      ...common,
      type: 'run-ended',
      run: common.step,
      role,
      slot,
      outcome: 'result',
      summary: '',
      usage,
      ms: 1,
    };
    const landed = { ...common, type: 'landed', commit: common.step, profile: 'standard' };
    return at < passes ? [run, landed] : [run, { ...common, type: 'attempt' }, ...(lands ? [landed] : [])];
  }).flat();
