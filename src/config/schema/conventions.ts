import * as z from 'zod';
import { isRecord, tableAt } from '../../base/data.ts';
import { either, globs, mapping, oneOrMany, scalar, text } from './values.ts';

// A comma or a shell's syntax would make a pattern that never matches, and a rule that is silently unchecked.
const commandPattern = scalar('one program with any words that follow it, such as pip or git push', (typed) =>
  /^[^\s-][^\n]*$/.test(typed) && !/[,;|&<>()`$"'*?]/.test(typed) ? typed.replace(/\s+/g, ' ') : undefined,
);

/** A rule for every worker. Its lists are of new files, files that the branch has, and programs with any further words. */
const convention = mapping({
  rule: text('the rule in words'),
  neverAdd: globs.default([]),
  neverChange: globs.default([]),
  neverRun: oneOrMany(commandPattern).default([]),
});

/** A rule that no program checks may be written as its words alone. */
const wordsAlone = text('the rule in words').transform((rule) => convention.parse({ rule }));

function refuseUnquoted(input: unknown, context: z.RefinementCtx): unknown {
  const [key = '', ...others] = Object.keys(tableAt(input));
  if (/\s/.test(key) && others.length === 0) context.addIssue('holds ": ", so it must be put in quotes.');
  return input;
}

export const conventionsSchema = oneOrMany(z.preprocess(refuseUnquoted, either(isRecord, convention, wordsAlone)));
