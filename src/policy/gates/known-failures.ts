// Tests that fail on the branch, which the Human has accepted. They hold no step, and no card's own gate is excused.
import type { GateResult } from '../state/results.ts';
import type { KnownFailures, State } from '../state/state.ts';
import { isGreen } from './results.ts';

export const failuresIn = (results: GateResult[]): KnownFailures =>
  results.flatMap(({ command, status, failing }) => (status === 'red' && failing ? { command, tests: failing } : []));

export function acceptFailures(state: State, failures: KnownFailures): void {
  const others = state.known.filter(({ command }) => !failures.some((each) => each.command === command));
  state.known = [...others, ...failures];
}

/** From results for the branch itself. A test that passes there is known no longer. */
export function forgetMended(state: State, results: GateResult[]): void {
  state.known = state.known
    .map(({ command, tests }) => {
      const result = results.find((each) => each.command === command && (isGreen(each) || each.failing));
      return { command, tests: result ? tests.filter((name) => result.failing?.includes(name)) : tests };
    })
    .filter(({ tests }) => tests.length > 0);
}
