import { changeRequest } from './acts/change-request.ts';
import { cleanStep } from './acts/clean-step.ts';
import { falseClaim } from './acts/false-claim.ts';
import type { Script } from './model-server.ts';
import { type Act, turn } from './scene.ts';

const ACTS: Record<string, Act> = { S1: cleanStep, S2: falseClaim, S3: changeRequest };

const UNSCRIPTED =
  "The demo's model is scripted, and has no lines for this. Run `pitwall init` in a project of your own.";

/** Plays the scene that the assignment names, from wherever the conversation has got to. */
export const demoScript: Script = (messages) => {
  const textsOf = (role: string) => messages.filter((each) => each.role === role).map(({ content }) => content ?? '');
  const [assignment = ''] = textsOf('user');
  const [, role = '', step = ''] = assignment.match(/^# (.+?): (\S+)/) ?? [];
  const turns = ACTS[step]?.[role]?.({
    prove: [...new Set(section(assignment, 'Prove').match(/\bS\d+\.[A-Z]\d+\b/g))],
    earlier: section(assignment, 'Earlier attempts'),
    seen: textsOf('tool').join('\n'),
  });
  // A note from the Human makes the worker ask for the result again.
  const next = turns?.[textsOf('assistant').length] ?? turns?.at(-1);
  return next ?? turn(UNSCRIPTED, ['submit', { verdict: 'block', summary: UNSCRIPTED, question: UNSCRIPTED }]);
};

const section = (text: string, title: string): string =>
  text.split(/^## /m).find((part) => part.startsWith(`${title}\n`)) ?? '';
