// The job that carries out an errand. What that takes is up to the errand's own kind.

import { kindOfErrand } from '../errands/kind.ts';
import { launchesBeside } from '../stages/decide.ts';
import { askUser } from '../stages/verdict.ts';
import type { JobKind } from './kind.ts';

export const errandJob: JobKind<'errand'> = {
  name: 'errand',
  fields: {},
  next: (context) => kindOfErrand(context.errand).next(context),
  beside: launchesBeside,
  onResult(context, given) {
    // In a conversation, a question is the answer.
    const isBlocked = given.result.verdict === 'block' && given.role.output !== 'talk';
    if (!isBlocked) return kindOfErrand(context.errand).onResult(context, given);
    askUser(context, given);
    return undefined;
  },
};
