// Which gates a step has, and what they have said of its candidate.

import { digestOf, union, without } from '../../base/data.ts';
import { clip } from '../../base/text.ts';
import type { Config } from '../../config/types.ts';
import type { Card } from '../../memory/plan.ts';
import type { CheckName, NextStop } from '../checks/kind.ts';
import type { StepContext } from '../context.ts';
import type { Decision, Trial } from '../decision.ts';
import type { Job } from '../jobs/kind.ts';
import type { Attempt } from '../state/attempt.ts';
import type { GateResult } from '../state/results.ts';
import type { KnownFailures, State } from '../state/state.ts';

export const ownGatesOf = (card: Card): string[] => union(card.items.flatMap((item) => item.commands));

/** The card's own gates, then the project's. */
export const gatesOf = (card: Card, config: Config): string[] => union(ownGatesOf(card), config.gates);

export const gatesToLand = (card: Card, config: Config): string[] => union(gatesOf(card, config), config.landGates);

export const gatesFor = ({ card, config }: StepContext, next: NextStop): string[] =>
  next === 'landing' ? gatesToLand(card, config) : gatesOf(card, config);

export const hasExclusive = ({ config }: StepContext, commands: string[]): boolean =>
  commands.some((command) => config.exclusiveGates.includes(command));

export const runGates = (attempt: Attempt, commands: string[], reason: string, how?: Partial<Trial>): Decision => ({
  type: 'trial',
  check: 'gates',
  tree: attempt.candidate.tree,
  commands,
  mode: 'clean',
  ...how,
  reason,
});

/** Nothing unless the check's latest trial was of this tree. */
export function trialResults(attempt: Attempt, check: CheckName, tree = attempt.candidate.tree) {
  const trial = attempt.trials[check];
  return trial?.tree === tree ? trial.results : undefined;
}

export const resultsOf = (attempt: Attempt): GateResult[] => trialResults(attempt, 'gates') ?? [];

export const isGreen = ({ status }: GateResult): boolean => ['green', 'flaky', 'known'].includes(status);

/** Setup or a service, without which no gate runs. */
export const isGroundwork = ({ setup, services }: Config, { command }: GateResult): boolean =>
  command === setup || services.some((service) => service.command === command);

export function failedGate(context: StepContext): GateResult | undefined {
  const counts = (result: GateResult) =>
    gatesFor(context, 'landing').includes(result.command) || isGroundwork(context.config, result);
  return resultsOf(context.attempt).find((result) => !isGreen(result) && counts(result));
}

export const notYetGreen = (attempt: Attempt, commands: string[]): string[] =>
  commands.filter((command) => !resultsOf(attempt).some((result) => result.command === command && isGreen(result)));

/** The gates that are green on the candidate in a clean lane. */
export const provedGates = (attempt: Attempt): string[] =>
  resultsOf(attempt).flatMap((result) => (isGreen(result) && result.clean ? result.command : []));

export const notYetProved = (attempt: Attempt, commands: string[]): string[] =>
  without(commands, ...provedGates(attempt));

/** Changes a draft. The user may have mended the machine, so what was red runs again even on the same code. */
export function forgetRedGates({ attempts }: Pick<Job, 'attempts'>): void {
  for (const attempt of attempts)
    if (Object.values(attempt.trials).some((trial) => trial && !trial.results.every(isGreen))) attempt.trials = {};
}

/** A candidate is measured again when this changes. */
export function rulesDigest(card: Card, config: Config): string {
  const { tests, setup, conventions } = config;
  return digestOf([card.targets, tests, config.protected, setup, gatesToLand(card, config), ...conventions]);
}

export const excerptOf = ({ excerpt = '', log }: GateResult, limit: number): string =>
  `${clip(excerpt, limit)}\nFull log: ${log}`.trim();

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

/** Timings, addresses, services' ports and temporary names differ between two runs of one failure. */
export const withoutNoise = (text: string): string =>
  text
    .toLowerCase()
    .replace(
      /\d+(\.\d+)? ?(ms|s|sec|seconds)\b|duration\S*:? [\d.]+|\d+:\d\d:\d\d\S*|\b(0x)?[0-9a-f]{7,}\b|\/(tmp|var)\/\S+|\b[23]\d{4}\b/g,
      '#',
    )
    .replace(/\s+/g, ' ');
