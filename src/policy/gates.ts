import { digestOf } from '../base/digest.ts';
import { clip } from '../base/text.ts';
import type { Config } from '../config/types.ts';
import type { GateResult, Job } from '../memory/job.ts';
import type { Card } from '../memory/plan.ts';
import { union, without } from './files.ts';

export const ownGatesOf = (card: Card): string[] => union(card.items.flatMap((item) => item.commands));

/** The card's own gates, then the project's. */
export const gatesOf = (card: Card, config: Config): string[] => union(ownGatesOf(card), config.gates);

export const gatesToLand = (card: Card, config: Config): string[] => union(gatesOf(card, config), config.landGates);

export const resultsOf = ({ gates, candidate }: Job): GateResult[] =>
  gates?.tree === candidate.tree ? gates.results : [];

export const isGreen = ({ status }: GateResult): boolean => ['green', 'flaky', 'known'].includes(status);

export const notYetGreen = (job: Job, commands: string[]): string[] =>
  commands.filter((command) => !resultsOf(job).some((result) => result.command === command && isGreen(result)));

/** The gates that are green on the candidate in a clean lane. */
export const provedGates = (job: Job): string[] =>
  resultsOf(job).flatMap((result) => (isGreen(result) && result.clean ? result.command : []));

export const notYetProved = (job: Job, commands: string[]): string[] => without(commands, ...provedGates(job));

/** A candidate is measured again when this changes. */
export const rulesDigest = (card: Card, config: Config): string =>
  digestOf([
    card.targets,
    config.tests,
    config.protected,
    config.setup,
    gatesToLand(card, config),
    ...config.conventions,
  ]);

export const excerptOf = ({ excerpt = '', log }: GateResult, limit: number): string =>
  `${clip(excerpt, limit)}\nFull log: ${log}`.trim();
