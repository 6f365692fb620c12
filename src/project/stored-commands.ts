// Commands in the state must match the user's own to the letter. One that holds a secret is stored redacted, with a
// digest by which it is found again among the settings and the cards.

import { digestOf } from '../base/data.ts';
import { redact } from '../base/secrets/redact.ts';
import type { Config } from '../config/types.ts';
import type { Plan } from '../memory/plan.ts';
import { ownGatesOf } from '../policy/gates/results.ts';
import type { State } from '../policy/state/state.ts';

export const COMMAND_KEYS = ['command', 'gates', 'waived', 'flaky'];

const DIGEST = / # digest ([0-9a-f]{16})$/;

/** By command. This process may not know the secret for which another redacted it. */
const storedForms = new Map<string, string>();
const storedStates = new WeakMap<State, State>();

export const withStoredCommands = (state: State): State =>
  mapCommands(state, (command) => {
    const redacted = DIGEST.test(command) ? command : redact(command);
    if (redacted !== command) storedForms.set(command, `${redacted} # digest ${digestOf(command)}`);
    return storedForms.get(command) ?? command;
  });

/** A command that the user no longer has stays as it is stored, and so matches none. */
export function withExactCommands(stored: State, plan: Plan, config: Config, gatesRun: string[]): State {
  const candidates = () => [
    ...[...storedForms.keys(), ...config.gates, ...config.landGates, config.setup ?? '', ...gatesRun],
    ...config.services.map(({ command }) => command),
    ...plan.cards.flatMap(ownGatesOf),
  ];
  const state = mapCommands(stored, (form) => {
    const digest = DIGEST.exec(form)?.[1];
    const command = digest && candidates().find((each) => digestOf(each) === digest);
    if (command) storedForms.set(command, form);
    return command || form;
  });
  if (state !== stored) storedStates.set(state, stored);
  return state;
}

/** The state as it was read from the file. */
export const asRead = (state: State): State => storedStates.get(state) ?? state;

/** Whatever holds no changed command is the same object as before. */
function mapCommands<Data>(data: Data, change: (command: string) => string, key = ''): Data {
  if (typeof data === 'string') return (COMMAND_KEYS.includes(key) ? change(data) : data) as Data;
  // Settings that are only proposed could not be found again.
  if (!data || typeof data !== 'object' || key === 'proposal') return data;
  let copy = data;
  for (const [name, part] of Object.entries(data)) {
    const changed = mapCommands(part, change, Array.isArray(data) ? key : name);
    if (changed !== part) copy = Object.assign(Array.isArray(data) ? [] : {}, copy, { [name]: changed });
  }
  return copy;
}
