import { The } from '../../base/text.ts';
import type { Errand } from '../../memory/errands.ts';
import type { Move } from '../actions.ts';
import { partOf } from '../cast.ts';
import { titleOf, type Work } from '../files.ts';
import { launchMove } from '../launch-move.ts';

/** Launches whoever is next on the errand. `does` ends the sentence that gives the reason. */
export function launchPart(work: Work, errand: Errand, does: string): Move {
  const role = partOf(errand)?.role ?? '';
  const proves = errand.kind === 'ask' ? work.card.items.map(({ id }) => id) : [];
  return launchMove(work, { role, proves }, `${The(titleOf(work.config, role))} ${does}.`);
}
