// How the user's yes to a pull request begins and ends. Both change a draft of the state.

import { union } from '../../base/data.ts';
import { withdraw } from '../questions/ask.ts';
import { PULL_ID, type Pull } from '../state/forge.ts';
import type { State } from '../state/state.ts';

export function allowPush(state: State, pull: Pull, { always = false } = {}): void {
  pull.mayPush = true;
  if (always) state.forge.standingYes = union(state.forge.standingYes, [pull.source]);
  withdraw(state, ({ kind }) => kind === 'push');
}

export function dropPull(state: State): void {
  const { forge } = state;
  if (forge.pull && !forge.pull.unmade) forge.endedBranch = forge.pull.branch;
  forge.pull = undefined;
  forge.outage = undefined;
  withdraw(state, ({ step }) => step === PULL_ID);
}
